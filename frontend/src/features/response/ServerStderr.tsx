import { SquareTerminal } from "lucide-react";
import { api } from "@/api";
import { useLive } from "@/state/live";
import { Visible } from "@/ui";

// The cause is in the last line of a traceback.
const scrollToEnd = (list: HTMLElement | null) => list?.scrollTo(0, list.scrollHeight);

/** What the server wrote to stderr during a call that went wrong. */
export function ServerStderr({ callId }: { callId: number }) {
  const { data: lines } = useLive(api.Stderr, [callId], { topic: "frames", delayMs: 200 });
  if (!lines?.length) return null;
  return (
    <section
      aria-label="Server's stderr"
      className="flex max-h-2/5 min-h-16 shrink-1000 flex-col border-t bg-panel text-sm"
    >
      <h3 className="flex h-7 shrink-0 items-center gap-1.5 px-4 text-muted">
        <SquareTerminal size={12} aria-hidden className="text-faint" />
        The server's stderr during this call
      </h3>
      <div
        key={lines.length}
        ref={scrollToEnd}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
        tabIndex={0}
        className="min-h-0 overflow-y-auto px-4 pb-2 -outline-offset-2"
      >
        <Visible as="pre" className="mono whitespace-pre-wrap wrap-anywhere" text={lines.join("\n")} />
      </div>
    </section>
  );
}
