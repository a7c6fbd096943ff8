import { useMemo } from "react";
import type { FlowStep } from "@/api";
import { keepDraft, useDraft } from "@/state/flowDrafts";
import { isTextField } from "@/ui";
import { rebased } from "@/widgets/schema-form";
import { writeDraft } from "./drafts";

/** A step's arguments as the file has them now, with what has been typed laid over them. */
export function useArguments(path: string, step: FlowStep) {
  const place = { path, step, field: "args" } as const;
  const draft = useDraft(place);
  const { base, text } = useMemo(() => {
    if (!draft?.base) return { base: step.args, text: step.args };
    const merged = rebased(draft.base, draft.text, step.args);
    // A clash keeps its old base, or the next key press would settle it unasked.
    if (merged.clashed || draft.base === step.args) return { base: draft.base, text: draft.text };
    return { base: step.args, text: merged.text };
  }, [draft, step.args]);

  const write = () => void writeDraft(place);
  const change = (typed: string) => {
    keepDraft({ ...place, base, text: typed });
    if (!isTextField(document.activeElement)) write();
  };
  return { text, change, write };
}
