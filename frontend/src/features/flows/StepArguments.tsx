import type { FocusEvent } from "react";
import { api, type FlowStep, type Shape } from "@/api";
import { useLive } from "@/state/live";
import { useProblems } from "@/state/validation";
import { SchemaForm } from "@/widgets/schema-form";
import { useArguments } from "./useArguments";

/** For a step with no definition: any keys, each with any value. */
const anyArguments: Shape = { nodes: [{ kind: "object", rest: 1 }, { kind: "any" }] };

export function StepArguments({ path, step }: { path: string; step: FlowStep }) {
  const { peer: server, action: kind, name } = step;
  const { text, change, write } = useArguments(path, step);
  const { data, error } = useLive(api.Definition, [server, kind, name], { topic: "servers" });
  const problems = useProblems(data && { server, kind, name }, text);
  // A field stays the active one while another program has the keyboard.
  const writeIfLeft = ({ target }: FocusEvent) => target !== document.activeElement && write();

  if (!data && !error) return null;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the fields inside being left
    <div onBlur={writeIfLeft}>
      <SchemaForm
        shape={data?.shape ?? anyArguments}
        draftId={`${path} ${step.key}`}
        value={text}
        onChange={change}
        problems={problems}
        onSubmit={write}
        expressions
      />
    </div>
  );
}
