import { X } from "lucide-react";
import type { FormEvent, KeyboardEvent, ReactNode } from "react";
import type { FlowStep } from "@/api";
import { type DraftPlace, dropDraft, keepDraft, useDraft } from "@/state/flowDrafts";
import { editFlow } from "@/state/flows";
import { IconButton, Input, Visible } from "@/ui";
import { writeDraft } from "./drafts";

/** What a step expects of its result, and what it keeps for later steps. */
export function StepChecks({ path, step }: { path: string; step: FlowStep }) {
  const { id, expect, captures } = step;
  const keep = (key: string, kept: object) =>
    editFlow(path, {
      op: "set",
      step: id,
      key,
      value: Object.keys(kept).length > 0 ? JSON.stringify(kept) : "",
    });
  const capturesBut = (at: number) =>
    Object.fromEntries(captures.toSpliced(at, 1).map(({ name, value }) => [name, value]));
  return (
    <>
      <Expressions
        title="Expect"
        label="Add an expectation"
        example='.json.status == "ok"'
        place={{ path, step, field: "expect" }}
      >
        {expect.map((expression, at) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a file may expect one thing twice
          <Row key={at} label={expression} onRemove={() => keep("expect", expect.toSpliced(at, 1))}>
            <Visible text={expression} />
          </Row>
        ))}
      </Expressions>
      <Expressions
        title="Capture"
        label="Add a capture"
        example=".json.id"
        place={{ path, step, field: "capture" }}
      >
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
  place: DraftPlace;
  children: ReactNode;
}

function Expressions({ title, label, example, place, children }: ExpressionsProps) {
  const typed = useDraft(place)?.text ?? "";
  const type = (text: string) => (text.trim() ? keepDraft({ ...place, text }) : dropDraft(place));
  const submit = (event: FormEvent) => {
    event.preventDefault();
    void writeDraft(place);
  };
  const clearOnEscape = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || !typed) return;
    event.preventDefault();
    dropDraft(place);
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
        onChange={(event) => type(event.target.value)}
        onKeyDown={clearOnEscape}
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
