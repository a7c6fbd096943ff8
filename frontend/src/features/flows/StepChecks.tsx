import { X } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";
import type { FlowEdit, FlowStep } from "@/api";
import { type DraftPlace, dropDraft, keepDraft, useDraft } from "@/state/flowDrafts";
import { editStep } from "@/state/flows";
import { IconButton, Input, onEscape, Visible } from "@/ui";
import { discardDrafts, writeDraft } from "./drafts";
import { useTypedText } from "./useTyped";

const keeping = (key: string, kept: object): FlowEdit => ({
  op: "set",
  key,
  value: Object.keys(kept).length > 0 ? JSON.stringify(kept) : "",
});

/** What a step expects of its result, and what it keeps for later steps. */
export function StepChecks({ path, step }: { path: string; step: FlowStep }) {
  const { expect, captures } = step;
  const asks = step.action === "ask";
  const removeExpectation = (expression: string) =>
    editStep(path, step.key, (now) => {
      const at = now.expect.indexOf(expression);
      return at < 0 ? undefined : keeping("expect", now.expect.toSpliced(at, 1));
    });
  const removeCapture = (removed: string) =>
    editStep(path, step.key, (now) => {
      const kept = now.captures.filter(({ name }) => name !== removed);
      return keeping("capture", Object.fromEntries(kept.map(({ name, value }) => [name, value])));
    });
  return (
    <>
      <Expressions
        title="Expect"
        label="Add an expectation"
        example={asks ? '.calls[0].tool == "search"' : '.json.status == "ok"'}
        place={{ path, step, field: "expect" }}
      >
        {expect.map((expression, at) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a file may expect one thing twice
          <Row key={at} label={expression} onRemove={() => removeExpectation(expression)}>
            <Visible text={expression} />
          </Row>
        ))}
      </Expressions>
      <Expressions
        title="Capture"
        label="Add a capture"
        example={asks ? ".calls[0].json.id" : ".json.id"}
        place={{ path, step, field: "capture" }}
      >
        {captures.map(({ name, value }) => (
          <Row key={name} label={`$${name}`} onRemove={() => removeCapture(name)}>
            <CaptureName path={path} step={step} name={name} /> <span className="text-faint">←</span>{" "}
            <Visible text={value} />
          </Row>
        ))}
      </Expressions>
    </>
  );
}

/** A capture's variable, which a click turns into a field. */
function CaptureName({ path, step, name }: { path: string; step: FlowStep; name: string }) {
  const { text, typing, field } = useTypedText(path, step, `$${name}`);
  const [open, setOpen] = useState(false);
  if (!open && !typing)
    return (
      <button
        type="button"
        title="Rename"
        className="rounded-sm text-accent hover:underline"
        onClick={() => setOpen(true)}
      >
        ${name}
      </button>
    );
  return (
    <Input
      {...field}
      aria-label={`New name of $${name}`}
      autoFocus={open}
      className="-my-[3px] h-6! max-w-full"
      style={{ width: `${Math.max(text.length, 8) + 4}ch` }}
      onKeyDown={typing ? field.onKeyDown : onEscape(() => setOpen(false))}
      onBlur={(event) => {
        field.onBlur(event);
        setOpen(false);
      }}
    />
  );
}

interface ExpressionsProps {
  title: string;
  label: string;
  example: string;
  place: DraftPlace;
  children: ReactNode;
}

function Expressions({ title, label, example, place, children }: ExpressionsProps) {
  const draft = useDraft(place);
  const type = (text: string) => (text.trim() ? keepDraft({ ...place, text }) : dropDraft(place));
  const submit = (event: FormEvent) => {
    event.preventDefault();
    void writeDraft(place);
  };

  return (
    <form onSubmit={submit} className="flex flex-col gap-1">
      <h3 className="font-medium text-faint text-sm">{title}</h3>
      <ul className="flex flex-col gap-1 empty:hidden">{children}</ul>
      <Input
        aria-label={label}
        placeholder={`${example}  ↵`}
        className="mono border-dashed"
        value={draft?.text ?? ""}
        onChange={type}
        onKeyDown={draft && onEscape(() => discardDrafts([draft]))}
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
