import { useState } from "react";
import type { Question } from "@/api";
import { useProblems } from "@/state/validation";
import { Visible } from "@/ui";
import { initialArguments, ProblemCount, SchemaForm } from "@/widgets/schema-form";
import { isFilledIn } from "./isFilledIn";
import { QuestionFrame } from "./QuestionFrame";
import { useReply } from "./useReply";

export function FormQuestion({ question }: { question: Question }) {
  const { id, server, message } = question;
  // Every refetch of the list brings an equal copy, which would draw each field again.
  const [shape] = useState(question.shape);
  const reply = useReply(
    question,
    () => initialArguments(shape, question.defaults),
    (content) => ({ content }),
  );
  const problems = useProblems({ questionId: id }, reply.draft);
  return (
    <QuestionFrame
      server={server}
      asks="asks for input"
      reply={reply}
      note={<ProblemCount problems={problems} className="ml-auto" />}
    >
      {message && <Visible as="p" className="whitespace-pre-line wrap-anywhere" text={message} />}
      {shape && (
        <SchemaForm
          shape={shape}
          value={reply.draft}
          onChange={reply.edit}
          problems={problems}
          onSubmit={() => reply.acceptIf(isFilledIn(id, "", shape, reply.draft))}
        />
      )}
    </QuestionFrame>
  );
}
