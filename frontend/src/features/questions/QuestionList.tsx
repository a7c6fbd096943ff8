import { useEffect } from "react";
import { useQuestions } from "@/state/questions";
import { FormQuestion } from "./FormQuestion";
import { SamplingQuestion } from "./SamplingQuestion";
import { forgetSamplingsExcept } from "./sampling";
import { UrlQuestion } from "./UrlQuestion";

const views = { form: FormQuestion, sampling: SamplingQuestion, url: UrlQuestion };

/** The open questions of a call, and those that its server asked outside any call. */
export function QuestionList({ server, callId }: { server: string; callId: number | undefined }) {
  const open = useQuestions();
  useEffect(() => forgetSamplingsExcept(open), [open]);
  return open
    .filter((question) => question.server === server && (!question.callId || question.callId === callId))
    .map((question) => {
      const Question = views[question.kind];
      return <Question key={question.id} question={question} />;
    });
}
