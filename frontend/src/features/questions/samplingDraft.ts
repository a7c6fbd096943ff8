import type { Answer, Sampled, ToolUse } from "@/api";

type Sample = NonNullable<Sampled["sample"]>;

interface Written {
  text: string;
  toolUses: ToolUse[];
}

/** The reply form of a sampling request. */
export interface SamplingDraft extends Written {
  /** What a model last put in the form. */
  filled?: { model: string; sample: Sample };
  /** The user's own reply, which the model's took the place of. */
  replaced?: Written;
}

const writtenOf = ({ text, toolUses = [] }: Pick<Answer, "text" | "toolUses">): Written => ({
  text,
  toolUses,
});

/** Whether the form holds a model's reply as it was written. */
export const isModels = (draft: SamplingDraft) =>
  !!draft.filled &&
  JSON.stringify(writtenOf(draft)) === JSON.stringify(writtenOf(draft.filled.sample.answer));

const isUsers = (draft: SamplingDraft) =>
  !isModels(draft) && (draft.text !== "" || draft.toolUses.length > 0);

export function withSample(draft: SamplingDraft, model: string, sample: Sample): SamplingDraft {
  const replaced = isUsers(draft) ? writtenOf(draft) : draft.replaced;
  return { ...writtenOf(sample.answer), filled: { model, sample }, replaced };
}

/** A reply goes out under a model's name only if the model wrote all of it. */
export const answerOf = (draft: SamplingDraft): Partial<Answer> =>
  draft.filled && isModels(draft) ? draft.filled.sample.answer : writtenOf(draft);

/** Brings the user's reply back. Their edits of the model's take its place, so neither is lost. */
export function restored(draft: SamplingDraft): SamplingDraft {
  if (!draft.replaced) return draft;
  return { ...draft.replaced, replaced: isUsers(draft) ? writtenOf(draft) : undefined };
}
