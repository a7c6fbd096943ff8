import type { Question, ToolUse } from "@/api";
import { readResource } from "@/state/calls";
import { documents } from "@/state/documents";
import { Badge, Textarea, Visible } from "@/ui";
import { ContentBlocks } from "@/widgets/content-blocks/ContentBlocks";
import { isFilledIn } from "./isFilledIn";
import { QuestionFrame } from "./QuestionFrame";
import { ToolUses } from "./ToolUses";
import { useReply } from "./useReply";

async function areFilledIn({ id, tools }: Question, uses: ToolUse[]) {
  const shapeOf = (name: string) => tools.find((tool) => tool.name === name)?.shape;
  const filled = await Promise.all(uses.map(({ name, input }) => isFilledIn(id, name, shapeOf(name), input)));
  return filled.every(Boolean);
}

export function SamplingQuestion({ question }: { question: Question }) {
  const reply = useReply(
    question,
    () => ({ text: "", toolUses: [] as ToolUse[] }),
    (draft) => draft,
  );
  return (
    <QuestionFrame server={question.server} asks="asks for a model's reply" reply={reply}>
      {question.systemPrompt && (
        <div>
          <Badge>System</Badge>
          <Visible
            as="p"
            className="mono mt-1 whitespace-pre-wrap text-muted leading-5 wrap-anywhere"
            text={question.systemPrompt}
          />
        </div>
      )}
      <div className="-mx-4 -my-2">
        <ContentBlocks
          blocks={question.turns}
          reader={documents}
          onReadResource={(uri) => readResource(question.server, uri)}
        />
      </div>
      <Textarea
        aria-label="Model's reply"
        rows={3}
        className="resize-none"
        placeholder="Type what the model would answer"
        value={reply.draft.text}
        onChange={(text) => reply.edit({ ...reply.draft, text })}
      />
      {question.tools.length > 0 && (
        <ToolUses
          question={question}
          uses={reply.draft.toolUses}
          onChange={(toolUses) => reply.edit({ ...reply.draft, toolUses })}
          onSubmit={() => reply.acceptIf(areFilledIn(question, reply.draft.toolUses))}
        />
      )}
    </QuestionFrame>
  );
}
