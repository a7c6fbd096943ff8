import { useCallback, useState } from "react";
import { api, type Question } from "@/api";
import { Visible } from "@/ui";
import { initialArguments, ProblemCount, SchemaForm, useProblems } from "@/widgets/schema-form";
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
  const validate = useCallback(
    (json: string) => api.Validate({ server: "", kind: "", name: "", questionId: id }, json),
    [id],
  );
  const problems = useProblems(validate, reply.draft);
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
