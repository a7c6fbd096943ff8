import type { Shape } from "@/api";
import { validate } from "@/state/validation";
import { hasEmptyRequired } from "@/widgets/schema-form";

/** Whether one of a question's forms is ready to send. `tool` names an offered tool, or is empty for the question's own form. */
export async function isFilledIn(questionId: number, tool: string, shape: Shape | undefined, json: string) {
  if (shape && hasEmptyRequired(shape, json)) return false;
  // The problems on screen can be a keystroke behind.
  const problems = await validate({ questionId, name: tool }, json);
  return problems.length === 0;
}
