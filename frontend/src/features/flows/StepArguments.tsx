import { api, type FlowStep, type Shape } from "@/api";
import { useLive } from "@/state/live";
import { useProblems } from "@/state/validation";
import { SchemaForm } from "@/widgets/schema-form";
import { useTypedJson } from "./useTyped";

/** For a step with no definition: any keys, each with any value. */
export const anyArguments: Shape = { nodes: [{ kind: "object", rest: 1 }, { kind: "any" }] };

export function StepArguments({ path, step }: { path: string; step: FlowStep }) {
  const { peer: server, name } = step;
  const kind = step.variables ? "template" : step.action;
  const { text, change, write, writeIfLeft } = useTypedJson(path, step, "args");
  const { data, error } = useLive(api.Definition, [server, kind, name], { topic: "servers" });
  const problems = useProblems(data && { server, kind, name }, text);

  if (!data && !error && !step.variables) return null;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the fields inside being left
    <div onBlur={writeIfLeft}>
      <SchemaForm
        shape={step.variables ?? data?.shape ?? anyArguments}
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
