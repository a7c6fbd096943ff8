import { Undo2 } from "lucide-react";
import { discardReplacedDraft, restoreDraft, useReplacedDraft } from "@/state/replacedDrafts";
import type { Place } from "@/state/tabs";
import { Button } from "@/ui";

/** The way back to a draft that an opened call, an example or a reset took the place of. It stays until it is answered. */
export function ReplacedDraft({ place }: { place: Place }) {
  const draft = useReplacedDraft(place);
  if (!draft) return null;
  return (
    <div
      role="note"
      className="flex shrink-0 flex-wrap items-center gap-1 border-t bg-panel py-1 pr-2 pl-4 text-sm"
    >
      <span className="flex-auto text-muted">
        {draft.sealed ? "A sealed draft is set aside." : "Your draft was set aside."}
      </span>
      <Button size="sm" icon={Undo2} onClick={() => restoreDraft(place)}>
        Restore draft
      </Button>
      <Button size="sm" variant="ghost" onClick={() => discardReplacedDraft(place)}>
        Discard
      </Button>
    </div>
  );
}
