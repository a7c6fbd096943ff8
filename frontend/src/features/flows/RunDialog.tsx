import { type FormEvent, useState } from "react";
import type { Flow } from "@/api";
import type { RunPrompt, Wanted } from "@/state/flowRuns";
import { flowName } from "@/state/kinds";
import { Button, Checkbox, Dialog, DialogFooter, Input, Select } from "@/ui";
import { parseJson } from "@/widgets/schema-form";

interface Given extends Wanted {
  value: string;
  isJson: boolean;
}

const isMalformed = ({ value, isJson }: Given) => isJson && !parseJson(value);

/** Shows the servers that flows define before they first start, and asks for missing variables. */
export function RunDialog({ prompt: { servers, variables, settle } }: { prompt: RunPrompt }) {
  const [values, setValues] = useState(() =>
    variables.map((wanted) => ({ ...wanted, value: "", isJson: false })),
  );
  const [shown, setShown] = useState(false);
  const trusts = servers.length > 0;
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (values.some(isMalformed)) return;
    settle(
      values.flatMap(({ paths, name, value, isJson }) =>
        paths.map((path) => ({ path, name, value: isJson ? value : JSON.stringify(value) })),
      ),
    );
  };
  return (
    <Dialog
      title={trusts ? "Trust these servers?" : "Values for this run"}
      wide={trusts}
      edited={values.some(({ value }) => value !== "")}
      onClose={() => settle(undefined)}
    >
      <form onSubmit={submit} className="flex min-h-0 flex-col">
        <div className="flex flex-col gap-4 overflow-y-auto px-5 pb-5">
          <p className="text-muted">
            {trusts
              ? "They are defined in a flow's file. A command runs on your machine with your permissions, and an address is sent values from it, so go on only if you trust where the file came from."
              : "These variables have no value in the file. What you type is not written to it."}
          </p>
          {servers.map((server) => (
            <OwnServer key={server.definition.name} {...server} />
          ))}
          {values.map((given, at) => (
            <Variable
              key={`${given.name} ${given.paths[0]}`}
              given={given}
              shown={shown}
              onChange={(next) => setValues(values.with(at, next))}
            />
          ))}
          {values.length > 0 && <Checkbox label="Show what I type" checked={shown} onChange={setShown} />}
        </div>
        <DialogFooter>
          {trusts && (
            <p className="flex-1 text-faint text-sm">You are asked again if a definition changes.</p>
          )}
          <Button onClick={() => settle(undefined)}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={values.some(isMalformed)}>
            {trusts ? "Trust and continue" : "Run"}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}

interface VariableProps {
  given: Given;
  shown: boolean;
  onChange: (given: Given) => void;
}

function Variable({ given, shown, onChange }: VariableProps) {
  return (
    <div className="flex flex-col gap-1">
      <div className="flex items-end gap-2">
        {/* biome-ignore lint/a11y/noLabelWithoutControl: Input is one */}
        <label className="mono flex min-w-0 flex-1 flex-col gap-1 wrap-anywhere">
          <span className="font-medium">
            ${given.name}{" "}
            <span className="font-normal font-sans text-faint text-sm">
              for {given.paths.map(flowName).join(", ")}
            </span>
          </span>
          <Input
            type={shown ? "text" : "password"}
            aria-invalid={isMalformed(given)}
            value={given.value}
            onChange={(value) => onChange({ ...given, value })}
          />
        </label>
        <Select
          aria-label={`Type of ${given.name}`}
          className="w-20"
          value={given.isJson ? "JSON" : "Text"}
          onChange={(value) => onChange({ ...given, isJson: value === "JSON" })}
        >
          <option>Text</option>
          <option>JSON</option>
        </Select>
      </div>
      {isMalformed(given) && (
        <p className="text-danger text-sm">Enter JSON, such as 3, true or ["a", "b"].</p>
      )}
    </div>
  );
}

function OwnServer({ definition, target }: Flow["unapproved"][number]) {
  const { name, cwd, folder, env, envFile, headers } = definition;
  // Values too: a variable can change what a command does, and a header can send a secret away.
  const details = [
    `Folder: ${cwd || folder}`,
    envFile && `Reads: ${envFile}`,
    ...env.map((pair) => `Variable: ${pair.name}=${pair.value}`),
    ...headers.map((pair) => `Header: ${pair.name}: ${pair.value}`),
  ];
  return (
    <section className="flex flex-col gap-1.5 wrap-anywhere">
      <h3 className="font-medium">{name}</h3>
      <pre className="mono rounded-md border bg-panel px-3 py-2 whitespace-pre-wrap">{target}</pre>
      <p className="px-1 whitespace-pre-wrap text-faint text-sm">{details.filter(Boolean).join("\n")}</p>
    </section>
  );
}
