import { Plus, Wrench, X } from "lucide-react";
import { useState } from "react";
import type { OfferedTool, Question, ToolUse } from "@/api";
import { useProblems } from "@/state/validation";
import { Button, IconButton, Menu, Visible } from "@/ui";
import { initialArguments, SchemaForm } from "@/widgets/schema-form";

interface ToolUsesProps {
  question: Question;
  uses: ToolUse[];
  onChange: (uses: ToolUse[]) => void;
  onSubmit: () => void;
}

/** The calls that the model's reply makes to the tools that the server offers it. */
export function ToolUses({ question, uses, onChange, onSubmit }: ToolUsesProps) {
  // Every refetch of the list brings an equal copy, which would draw each field again.
  const [tools] = useState(question.tools);
  const menu = tools.map(({ name, shape }) => ({
    label: name,
    icon: Wrench,
    onSelect: () => onChange([...uses, { name, input: initialArguments(shape) }]),
  }));
  return (
    <>
      {uses.map((use, at) => {
        const tool = tools.find(({ name }) => name === use.name);
        return (
          tool && (
            <ToolUseForm
              // biome-ignore lint/suspicious/noArrayIndexKey: one tool may be called twice.
              key={`${at} ${use.name}`}
              questionId={question.id}
              tool={tool}
              input={use.input}
              onChange={(input) => onChange(uses.with(at, { ...use, input }))}
              onRemove={() => onChange(uses.toSpliced(at, 1))}
              onSubmit={onSubmit}
            />
          )
        );
      })}
      <div className="flex min-w-0 items-center gap-3">
        <Menu items={menu}>
          <Button size="sm" icon={Plus}>
            Call a tool
          </Button>
        </Menu>
        <span className="truncate text-faint text-sm">
          The model may call <Visible text={tools.map(({ name }) => name).join(", ")} />
        </span>
      </div>
    </>
  );
}

interface ToolUseFormProps {
  questionId: number;
  tool: OfferedTool;
  input: string;
  onChange: (input: string) => void;
  onRemove: () => void;
  onSubmit: () => void;
}

function ToolUseForm({ questionId, tool, input, onChange, onRemove, onSubmit }: ToolUseFormProps) {
  const { name, description, shape } = tool;
  const problems = useProblems({ questionId, name }, input);
  return (
    <fieldset aria-label={`Call to ${name}`} className="flex min-w-0 flex-col gap-2 border-l-2 pl-3">
      <div className="flex items-center gap-2">
        <Wrench size={13} aria-hidden className="shrink-0 text-faint" />
        <Visible className="mono truncate font-medium" text={name} />
        <Visible
          title={description}
          className="min-w-0 flex-1 truncate text-faint text-sm"
          text={description}
        />
        <IconButton icon={X} label={`Remove the call to ${name}`} onClick={onRemove} />
      </div>
      {shape && (
        <SchemaForm shape={shape} value={input} onChange={onChange} problems={problems} onSubmit={onSubmit} />
      )}
    </fieldset>
  );
}
