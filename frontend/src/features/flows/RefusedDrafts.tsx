import { useEffect } from "react";
import type { Flow } from "@/api";
import { Button, toast, Visible } from "@/ui";
import {
  clash,
  type Draft,
  draftId,
  dropDraft,
  keepDraft,
  useDrafts,
  writeDraft,
  writeDrafts,
} from "./drafts";

const subjects = { args: "The arguments", expect: "The expectation", capture: "The capture" };

/** What was typed and could not be written. It is tried again whenever the file changes. */
export function RefusedDrafts({ flow }: { flow: Flow }) {
  const { path, revision } = flow;
  const refused = Object.values(useDrafts()).filter((draft) => draft.path === path && draft.refusal);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new revision is the reason to try again
  useEffect(() => {
    void writeDrafts((draft) => draft.path === path && draft.refusal !== undefined);
  }, [path, revision]);

  if (refused.length === 0) return null;
  return (
    <section aria-label="Not in the file" className="max-h-36 shrink-0 overflow-y-auto border-b bg-warn-soft">
      {refused.map((draft) => (
        <Refused key={draftId(draft)} flow={flow} draft={draft} />
      ))}
    </section>
  );
}

function Refused({ flow, draft }: { flow: Flow; draft: Draft }) {
  const step = flow.steps.find(({ key }) => key === draft.step.key);
  const clashes = draft.refusal === clash;
  const retry = () => {
    keepDraft({ ...draft, insists: clashes });
    void writeDraft(draft);
  };
  const discard = () => {
    dropDraft(draft);
    toast("The edit was discarded", { action: { label: "Undo", run: () => keepDraft(draft) } });
  };
  return (
    <div className="flex items-start gap-2 px-4 py-2">
      <div role="alert" className="min-w-0 flex-1 pt-0.5 wrap-anywhere">
        {subjects[draft.field]} typed for <span className="mono">{step?.id ?? draft.step.name}</span> could
        not be written: <Visible text={draft.refusal ?? ""} />
        {!step && (
          // No form shows it any more.
          <p className="mono text-muted">
            <Visible text={draft.text} />
          </p>
        )}
      </div>
      <Button size="sm" onClick={retry}>
        {clashes ? "Keep mine" : "Try again"}
      </Button>
      <Button size="sm" onClick={discard}>
        Discard
      </Button>
    </div>
  );
}
