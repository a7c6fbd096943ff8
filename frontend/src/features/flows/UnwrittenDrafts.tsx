import { useEffect, useState } from "react";
import type { Flow } from "@/api";
import { allDrafts, type Draft, draftId, keepDraft, useDrafts } from "@/state/flowDrafts";
import { useSelectedStep } from "@/state/flows";
import { Button, Visible } from "@/ui";
import { discardDrafts, writeDraft, writeDrafts } from "./drafts";
import { clash, isJson, leadOf, waitsForEnter } from "./fields";
import { restoreDrafts, storeDraftsAgain } from "./storedDrafts";

/** What was typed and is not in the file: it was refused, or left in a step without Enter. */
export function UnwrittenDrafts({ flow }: { flow: Pick<Flow, "path" | "revision" | "steps"> }) {
  const { path, revision } = flow;
  const selected = useSelectedStep(flow);
  const isLeft = ({ field, step }: Draft) => waitsForEnter(field) && step.key !== selected?.key;
  const listed = Object.values(useDrafts()).filter(
    (draft) => draft.path === path && (draft.refusal || isLeft(draft)),
  );
  // Text from an earlier visit may have been given up, so it waits for a click.
  const [earlier] = useState(allDrafts);
  const waits = (draft: Draft) => draft.restored || earlier.includes(draft);
  useEffect(() => restoreDrafts(path), [path]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new revision is the reason to try again
  useEffect(() => {
    storeDraftsAgain(path);
    void writeDrafts((draft) => draft.path === path && draft.refusal !== undefined && !waits(draft));
  }, [path, revision]);

  if (listed.length === 0) return null;
  return (
    <section aria-label="Not in the file" className="max-h-36 shrink-0 overflow-y-auto border-b bg-warn-soft">
      {listed.map((draft) => (
        <Unwritten key={draftId(draft)} flow={flow} draft={draft} />
      ))}
    </section>
  );
}

function Unwritten({ flow, draft }: { flow: Pick<Flow, "steps">; draft: Draft }) {
  const { field, refusal, text } = draft;
  const step = flow.steps.find(({ key }) => key === draft.step.key);
  const clashes = refusal === clash;
  const retryLabel = clashes ? "Keep mine" : "Try again";
  // No form shows it now. Arguments and answers may hold a password, so they are left to their step's form.
  const showsText = field !== "drafted" && (!step || !refusal || (draft.restored && !isJson(field)));
  const write = () => {
    keepDraft({ ...draft, insists: clashes });
    void writeDraft(draft);
  };
  return (
    <div className="flex items-start gap-2 px-4 py-2">
      <div role="alert" className="min-w-0 flex-1 pt-0.5 wrap-anywhere">
        {leadOf(field)} <span className="mono">{step?.id ?? draft.step.name}</span>{" "}
        <Visible text={refusal ? `could not be written: ${refusal}` : "has not been added yet:"} />
        {showsText && <Visible as="p" className="mono text-muted" text={text} />}
      </div>
      <Button size="sm" onClick={write}>
        {refusal ? retryLabel : "Add"}
      </Button>
      <Button size="sm" onClick={() => discardDrafts([draft])}>
        Discard
      </Button>
    </div>
  );
}
