import { TriangleAlert, X } from "lucide-react";
import { IconButton, Visible } from "@/ui";

/** What an app wants and does not get, which may be why it shows nothing. */
export function Lacks({ reasons, onDismiss }: { reasons: string[]; onDismiss: () => void }) {
  return (
    <section
      aria-label="What the app goes without"
      className="flex max-h-[30%] shrink-0 items-start gap-2 overflow-y-auto border-b bg-warn-soft py-1 pr-3 pl-4 text-sm text-warn"
    >
      <TriangleAlert size={14} aria-hidden className="mt-[5px] shrink-0" />
      <div role="status" className="flex min-h-6 min-w-0 flex-1 flex-col justify-center gap-0.5 py-0.5">
        {reasons.map((reason) => (
          <Visible key={reason} as="p" className="wrap-anywhere" text={reason} />
        ))}
      </div>
      <IconButton icon={X} label="Dismiss" onClick={onDismiss} />
    </section>
  );
}
