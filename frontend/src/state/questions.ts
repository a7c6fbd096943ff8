import { api, type Question } from "@/api";
import { useLive } from "./live";

const none: Question[] = [];

/** The open questions of every server. */
export function useQuestions(): Question[] {
  return useLive(["questions"], api.Questions, { topic: "questions" }).data ?? none;
}
