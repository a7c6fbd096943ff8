import { X } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";
import type { FlowStep } from "@/api";
import { editFlow } from "@/state/flows";
import { IconButton, Input, Visible } from "@/ui";

/** What a step expects of its result, and what it keeps for later steps. */
export function StepChecks({ path, step: { id, expect, captures } }: { path: string; step: FlowStep }) {
  const keep = (key: string, kept: object) =>
    editFlow(path, {
      op: "set",
      step: id,
      key,
      value: Object.keys(kept).length > 0 ? JSON.stringify(kept) : "",
    });
  const add = (op: "expect" | "capture") => async (expression: string) =>
    (await editFlow(path, { op, step: id, expression })) !== undefined;
  const capturesBut = (at: number) =>
    Object.fromEntries(captures.toSpliced(at, 1).map(({ name, value }) => [name, value]));
  return (
    <>
      <Expressions
        title="Expect"
        label="Add an expectation"
        example='.json.status == "ok"'
        onAdd={add("expect")}
      >
        {expect.map((expression, at) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a file may expect one thing twice
          <Row key={at} label={expression} onRemove={() => keep("expect", expect.toSpliced(at, 1))}>
            <Visible text={expression} />
          </Row>
        ))}
      </Expressions>
      <Expressions title="Capture" label="Add a capture" example=".json.id" onAdd={add("capture")}>
        {captures.map(({ name, value }, at) => (
          <Row key={name} label={`$${name}`} onRemove={() => keep("capture", capturesBut(at))}>
            <span className="text-accent">${name}</span> <span className="text-faint">←</span>{" "}
            <Visible text={value} />
          </Row>
        ))}
      </Expressions>
    </>
  );
}

interface ExpressionsProps {
  title: string;
  label: string;
  example: string;
  /** Resolves to whether it was taken. */
  onAdd: (expression: string) => Promise<boolean>;
  children: ReactNode;
}

function Expressions({ title, label, example, onAdd, children }: ExpressionsProps) {
  const [typed, setTyped] = useState("");
  const submit = async (event: FormEvent) => {
    event.preventDefault();
    if (typed.trim() && (await onAdd(typed.trim()))) setTyped((now) => (now === typed ? "" : now));
  };
  return (
    <form onSubmit={submit} className="flex flex-col gap-1">
      <h3 className="font-medium text-faint text-sm">{title}</h3>
      <ul className="flex flex-col gap-1 empty:hidden">{children}</ul>
      <Input
        aria-label={label}
        placeholder={`${example}  ↵`}
        className="mono border-dashed"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
    </form>
  );
}

function Row({ label, onRemove, children }: { label: string; onRemove: () => void; children: ReactNode }) {
  return (
    <li className="flex items-start gap-1 rounded-md bg-hover p-0.5 pl-2">
      <code className="mono min-w-0 flex-1 py-[3px] whitespace-pre-wrap wrap-anywhere">{children}</code>
      <IconButton icon={X} label={`Remove ${label}`} onClick={onRemove} />
    </li>
  );
}
