import { Plus, X } from "lucide-react";
import type { FlowStep } from "@/api";
import { Button, GrowingText, IconButton, Options, repeatable, Select } from "@/ui";
import {
  itemsOf,
  type Json,
  jsonArray,
  jsonBoolean,
  jsonObject,
  jsonString,
  memberOf,
  membersOf,
  parseJson,
  printJson,
  SchemaForm,
} from "@/widgets/schema-form";
import { anyArguments } from "./StepArguments";
import { useTypedJson } from "./useTyped";

const actions: [string, string][] = [
  ["accept", "Accept"],
  ["decline", "Decline"],
  ["cancel", "Cancel"],
  ["reply", "Reply"],
];

interface Answer {
  when?: Json;
  action: string;
  value: Json;
}

const yes = jsonBoolean(true);

const textOf = (json?: Json) => (json?.type === "string" ? json.value : json ? printJson(json) : "");

function answerOf(json: Json): Answer {
  const act = membersOf(json).find(({ key }) => key.value !== "when");
  return { when: memberOf(json, "when"), action: act?.key.value ?? "accept", value: act?.value ?? yes };
}

/** Keeps the order of the keys that the answer had. */
function jsonOf({ when, action, value }: Answer, before?: Json): Json {
  const act = { key: jsonString(action), value };
  if (!when) return jsonObject([act]);
  const members = [{ key: jsonString("when"), value: when }, act];
  return jsonObject(membersOf(before)[1]?.key.value === "when" ? members.reverse() : members);
}

/** How a step settles its server's questions. */
export function StepAnswers({ path, step }: { path: string; step: FlowStep }) {
  const { text, change, choose, write, writeIfLeft } = useTypedJson(path, step, "answers");
  const answers = itemsOf(parseJson(text));
  const set = (next: Json[]) => change(printJson(jsonArray(next)));
  const setNow = (next: Json[]) => choose(printJson(jsonArray(next)));
  return (
    <section aria-label="Answers" className="flex flex-col items-start gap-1" onBlur={writeIfLeft}>
      <h3 className="font-medium text-faint text-sm">Answers</h3>
      <ol className="flex w-full flex-col gap-1 empty:hidden">
        {answers.map((json, at) => (
          <AnswerRow
            // biome-ignore lint/suspicious/noArrayIndexKey: an answer has nothing but its place
            key={at}
            name={`answer ${at + 1}`}
            draftId={`${path} ${step.key} answer ${at}`}
            answer={answerOf(json)}
            onChange={(answer) => set(answers.with(at, jsonOf(answer, json)))}
            onSubmit={write}
            onRemove={() => setNow(answers.toSpliced(at, 1))}
          />
        ))}
      </ol>
      <Button
        size="sm"
        variant="ghost"
        icon={Plus}
        className="-ml-1.5"
        {...repeatable}
        onClick={() => setNow([...answers, jsonOf({ action: "accept", value: yes })])}
      >
        Add an answer
      </Button>
    </section>
  );
}

interface AnswerRowProps {
  name: string;
  draftId: string;
  answer: Answer;
  onChange: (answer: Answer) => void;
  onSubmit: () => void;
  onRemove: () => void;
}

function AnswerRow(props: AnswerRowProps) {
  const { name, answer, onChange, onSubmit, onRemove } = props;
  return (
    <li aria-label={name} className="flex flex-col gap-2 rounded-md bg-hover p-1.5">
      <div className="grid grid-cols-[6rem_auto_minmax(0,1fr)_auto] items-start gap-1">
        <Select
          aria-label="Action"
          value={answer.action}
          onChange={(action) =>
            onChange({ ...answer, action, value: action === "reply" ? jsonString("") : yes })
          }
        >
          <Options entries={actions} />
        </Select>
        <span aria-hidden className="mono flex h-7 items-center px-1 text-muted">
          when
        </span>
        <GrowingText
          aria-label="When"
          placeholder="Any question"
          value={textOf(answer.when)}
          onChange={(when) => onChange({ ...answer, when: when ? jsonString(when) : undefined })}
          onEnter={onSubmit}
        />
        <IconButton icon={X} label={`Remove ${name}`} className="mt-0.5" onClick={onRemove} />
      </div>
      <AnswerValue {...props} />
    </li>
  );
}

/** A form's fields, or a reply. One ${{ }} may stand for all of an accepted form, and an object for a whole reply. */
function AnswerValue({ draftId, answer, onChange, onSubmit }: AnswerRowProps) {
  const { action, value } = answer;
  if (action !== "accept" && action !== "reply") return null;
  if (value.type !== "object" && (action === "reply" || value.type === "string"))
    return (
      <GrowingText
        aria-label={action === "reply" ? "Reply" : "Fields"}
        placeholder={action === "reply" ? "What the model says" : ""}
        value={value.type === "null" ? "" : textOf(value)}
        onChange={(text) =>
          onChange({ ...answer, value: text || action === "reply" ? jsonString(text) : yes })
        }
        onEnter={onSubmit}
      />
    );
  return (
    <SchemaForm
      shape={anyArguments}
      draftId={draftId}
      value={value.type === "object" ? printJson(value) : "{}"}
      onChange={(text) => onChange({ ...answer, value: parseJson(text) ?? value })}
      problems={[]}
      onSubmit={onSubmit}
      expressions
    />
  );
}
