import { type ReactNode, useId } from "react";
import type { FlowStep } from "@/api";
import type { Setting } from "@/state/flowDrafts";
import { Checkbox, GrowingText, Options, Select } from "@/ui";
import { useTypedText } from "./useTyped";

export interface StepProps {
  path: string;
  step: FlowStep;
}

const outcomes: [string, string][] = [
  ["ok", "OK"],
  ["toolError", "Tool error"],
  ["rpcError", "Protocol error"],
  ["any", "Any answer"],
];

/** The keys that make a step more than a plain call, each under the name that it has in the file. */
export function StepControl({ path, step }: StepProps) {
  const at = { path, step };
  const outcome = useTypedText(path, step, "outcome");
  const asks = step.action === "ask";
  const retries = useTypedText(path, step, "retries");
  return (
    <section aria-label="Control" className="flex flex-col gap-1">
      <h3 className="font-medium text-faint text-sm">Control</h3>
      <div className="grid grid-cols-[4rem_minmax(0,1fr)] gap-x-2 gap-y-1">
        <Line {...at} setting="id" hint={step.id} />
        {!asks && (
          <Labelled label="outcome">
            {(id) => (
              <Select id={id} value={outcome.text || "ok"} onChange={outcome.choose}>
                <Options entries={outcomes} />
              </Select>
            )}
          </Labelled>
        )}
        <Line {...at} setting="if" hint="Run only if this is true" />
        <Line {...at} setting="each" hint={`One ${asks ? "prompt" : "call"} for each $item of this`} />
        {!asks && <Line {...at} setting="until" hint="Repeat until this is true" />}
        {(step.settings.until || retries.typing) && <Line {...at} setting="retries" hint="10" />}
        <Line {...at} setting="timeout" hint="Such as 500ms or 30s" />
        <Line {...at} setting="ignore" hint="Rules, such as stdout-noise" />
        <Switch {...at} setting="always" label="Run after a failure too" />
      </div>
    </section>
  );
}

/** What a resource step reads. */
export function StepUri({ path, step }: StepProps) {
  const { field, write } = useTypedText(path, step, "resource");
  return (
    <div className="flex flex-col gap-1">
      <h3 className="font-medium text-faint text-sm">URI</h3>
      <GrowingText aria-label="URI" {...field} onEnter={write} />
      {!step.variables && <p className="text-faint text-sm">Each {"{name}"} in it becomes a field below.</p>}
    </div>
  );
}

export function Line({ path, step, setting, hint }: StepProps & { setting: Setting; hint: string }) {
  const { field, write } = useTypedText(path, step, setting);
  return (
    <Labelled label={setting}>
      {(id) => <GrowingText id={id} placeholder={hint} {...field} onEnter={write} />}
    </Labelled>
  );
}

export function Switch({ path, step, setting, label }: StepProps & { setting: Setting; label: string }) {
  const { text, choose } = useTypedText(path, step, setting);
  return (
    <Labelled label={setting}>
      {(id) => (
        <Checkbox
          id={id}
          className="min-h-7 text-muted"
          label={label}
          checked={text.toLowerCase() === "true"}
          onChange={(checked) => choose(checked ? "true" : "")}
        />
      )}
    </Labelled>
  );
}

function Labelled({ label, children }: { label: string; children: (id: string) => ReactNode }) {
  const id = useId();
  return (
    <>
      <label htmlFor={id} className="mono flex h-7 items-center text-muted">
        {label}
      </label>
      {children(id)}
    </>
  );
}
