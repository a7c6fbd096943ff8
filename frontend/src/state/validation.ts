import { useEffect, useState } from "react";
import { api, type Problem } from "@/api";
import { errorMessage } from "@/ui";

/** Whose schema applies: a server's tool, template or prompt, or a question or a tool that it offers. */
type Subject = Partial<Parameters<typeof api.Validate>[0]>;

export const validate = (subject: Subject, json: string) =>
  api.Validate({ server: "", kind: "", name: "", questionId: 0, ...subject }, json);

const pauseMs = 150;

/** The problems of a draft, asked for once typing pauses or `revision` changes. With no subject it has none. */
export function useProblems(subject: Subject | undefined, json: string, revision?: string): Problem[] {
  const [problems, setProblems] = useState<Problem[]>([]);
  const key = JSON.stringify([subject, revision]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for the subject and its schema.
  useEffect(() => {
    let current = true;
    const timer = setTimeout(async () => {
      const unchecked = (error: unknown) => [{ pointer: "", message: `Not checked: ${errorMessage(error)}` }];
      const found = subject ? await validate(subject, json).catch(unchecked) : [];
      if (current) setProblems(found);
    }, pauseMs);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [key, json]);
  return problems;
}
