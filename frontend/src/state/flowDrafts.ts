import { create } from "zustand";
import type { FlowStep } from "@/api";

/** A key of a step that is typed as one line, or chosen. */
export type Setting =
  | "id"
  | "resource"
  | "outcome"
  | "if"
  | "each"
  | "until"
  | "retries"
  | "timeout"
  | "ignore"
  | "always"
  | "ask"
  | "system"
  | "tools"
  | "allow"
  | "firstChoice"
  | "turns"
  | "trials"
  | "pass";

/** The prompt of one of an eval's cases, by its id. */
export type CasePrompt = `ask of ${string}`;

/** The name of a capture, as its variable is written. */
export type CaptureName = `$${string}`;

/**
 * Text typed into a step that is not in the file yet. A new expectation or capture waits for Enter, and
 * the rest until its field is left, so that half-typed text never reaches the file.
 */
export interface Draft {
  path: string;
  /** The step as it was at the last key press. */
  step: Pick<FlowStep, "key" | "id" | "peer" | "name">;
  /** With "drafted", the text is the JSON of cases that a model has written, and their step is yet to be added. */
  field: "args" | "answers" | "expect" | "capture" | "drafted" | Setting | CaptureName | CasePrompt;
  text: string;
  /** The value that the text is an edit of. */
  base?: string;
  /** Why the last try to write it failed. */
  refusal?: string;
  /** It is to replace a change that the file has to the same value. */
  insists?: boolean;
  /** It was typed before the window last started. */
  restored?: boolean;
}

export type DraftPlace = Pick<Draft, "path" | "step" | "field">;

export const draftId = ({ path, step, field }: DraftPlace) => `${step.key} ${field} ${path}`;

/** Held outside the fields, which come and go with the selection, the tab and a half-written file. */
export const useDrafts = create<Record<string, Draft>>(() => ({}));

export const useDraft = (place: DraftPlace): Draft | undefined => useDrafts((all) => all[draftId(place)]);

export const draftAt = (place: DraftPlace): Draft | undefined => useDrafts.getState()[draftId(place)];
export const allDrafts = () => Object.values(useDrafts.getState());

export const keepDraft = (draft: Draft) => useDrafts.setState({ [draftId(draft)]: draft });

export const dropDraft = (place: DraftPlace) =>
  useDrafts.setState(({ [draftId(place)]: _dropped, ...rest }) => rest, true);
