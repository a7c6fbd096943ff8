import { Bot, ChevronDown, CircleDot, History } from "lucide-react";
import { type Asking, api } from "@/api";
import { runFlows } from "@/state/flowRuns";
import { isUnderWay, useFlowRun } from "@/state/flows";
import { showModels, useModels } from "@/state/models";
import { withPassphrase } from "@/state/passphrase";
import { Button, Menu, Visible } from "@/ui";
import { runAsTyped } from "./drafts";

/** The one way to a run that asks a model. Nothing remembers it, so every other run replays. */
export const runWithModel = (path: string, asking: Asking) =>
  runAsTyped([path], (paths) =>
    runFlows(paths, { launch: (_, values) => withPassphrase(() => api.RunWithModel(path, values, asking)) }),
  );

/** Who answers the evals in the next run: a model, or with "" their recorded turns. */
export function AnswerChoice({ model, onChange }: { model: string; onChange: (model: string) => void }) {
  const models = useModels() ?? [];
  const items = [
    { label: "Recorded turns: no model is contacted", checked: !model, onSelect: () => onChange("") },
    ...models.map(({ name }, at) => ({
      label: `Ask ${name} in the next run`,
      checked: name === model,
      divided: at === 0,
      onSelect: () => onChange(name),
    })),
    { label: "Add or edit models", divided: true, onSelect: () => showModels() },
  ];
  return (
    <Menu items={items}>
      <Button
        icon={model ? Bot : History}
        className="mr-1 @max-xl:px-2 @max-xl:[&>svg:first-child]:hidden"
        aria-label={`Answered by: ${model || "recorded turns"}`}
      >
        <Visible className="max-w-28 truncate" text={model || "Recorded"} />
        <ChevronDown size={12} aria-hidden />
      </Button>
    </Menu>
  );
}

/** Runs a flow with a model, and keeps its turns. */
export function RecordMenu({ path, label, ghost }: { path: string; label: string; ghost?: boolean }) {
  const models = useModels() ?? [];
  const busy = isUnderWay(useFlowRun(path));
  const items = models.flatMap(({ name: model }, at) => [
    {
      label: `Missing and stale cases, with ${model}`,
      divided: at > 0,
      onSelect: () => runWithModel(path, { model, record: true, recordAll: false }),
    },
    {
      label: `All cases, with ${model}`,
      onSelect: () => runWithModel(path, { model, record: true, recordAll: true }),
    },
  ]);
  return (
    <Menu items={items.length > 0 ? items : [{ label: "Add a model", onSelect: () => showModels() }]}>
      <Button size="sm" variant={ghost ? "ghost" : undefined} icon={CircleDot} disabled={busy}>
        {label}
        <ChevronDown size={12} aria-hidden />
      </Button>
    </Menu>
  );
}
