import type { Question, ToolUse } from "@/api";
import { readResource } from "@/state/calls";
import { documents } from "@/state/documents";
import { Badge, Textarea, Visible } from "@/ui";
import { ContentBlocks } from "@/widgets/content-blocks/ContentBlocks";
import { isFilledIn } from "./isFilledIn";
import { AskModel, ModelAnswer } from "./ModelAnswer";
import { QuestionFrame } from "./QuestionFrame";
import { answerOf, type SamplingDraft } from "./samplingDraft";
import { ToolUses } from "./ToolUses";
import { useReply } from "./useReply";

async function areFilledIn({ id, tools }: Question, uses: ToolUse[]) {
  const shapeOf = (name: string) => tools.find((tool) => tool.name === name)?.shape;
  const filled = await Promise.all(uses.map(({ name, input }) => isFilledIn(id, name, shapeOf(name), input)));
  return filled.every(Boolean);
}

/** A model's reply is to be read before it is sent, so the field grows with it. */
const rowsFor = (text: string) =>
  Math.min(Math.max(3, text.split("\n").length, Math.ceil(text.length / 50)), 12);

export function SamplingQuestion({ question }: { question: Question }) {
  const reply = useReply<SamplingDraft>(question, () => ({ text: "", toolUses: [] }), answerOf);
  return (
    <QuestionFrame
      server={question.server}
      asks="asks for a model's reply"
      reply={reply}
      note={<AskModel questionId={question.id} />}
    >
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
      <ModelAnswer questionId={question.id} draft={reply.draft} onChange={reply.edit} />
      <Textarea
        aria-label="Model's reply"
        rows={rowsFor(reply.draft.text)}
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
