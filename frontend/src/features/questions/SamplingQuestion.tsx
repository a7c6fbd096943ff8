import type { Question } from "@/api";
import { documents, openLink } from "@/state/documents";
import { Badge, Textarea } from "@/ui";
import { ContentBlocks } from "@/widgets/content-blocks/ContentBlocks";
import { QuestionFrame } from "./QuestionFrame";
import { useReply } from "./useReply";

export function SamplingQuestion({ question }: { question: Question }) {
  const reply = useReply(question, () => "");
  return (
    <QuestionFrame server={question.server} asks="asks for a model's reply" reply={reply}>
      {question.systemPrompt && (
        <div>
          <Badge>System</Badge>
          <p className="mono mt-1 whitespace-pre-wrap text-muted leading-5 wrap-anywhere">
            {question.systemPrompt}
          </p>
        </div>
      )}
      <div className="-mx-4 -my-2">
        <ContentBlocks blocks={question.turns} reader={documents} onOpenLink={openLink} />
      </div>
      <Textarea
        aria-label="Model's reply"
        rows={3}
        className="resize-none"
        placeholder="Type what the model would answer"
        value={reply.text}
        onChange={(event) => reply.edit(event.target.value)}
      />
    </QuestionFrame>
  );
}
