import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/api";
import { pastCalls, useLive } from "@/state/live";
import { useServer } from "@/state/servers";
import { cx, Visible } from "@/ui";

/** Says where a tool's answer breaks its current outputSchema, and what in it would hurt a model. */
export function ResultProblems({ callId, server }: { callId: number; server: string }) {
  const revision = useServer(server)?.catalogRevision;
  const { data: report } = useLive(api.ResultProblems, [callId], { ...pastCalls, revision });
  if (!report || report.schema.length + report.warnings.length === 0) return null;
  return (
    <div
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
      tabIndex={0}
      className={cx(
        "flex max-h-2/5 shrink-0 flex-col gap-1.5 overflow-y-auto border-t bg-warn-soft px-4 py-2 text-sm text-warn -outline-offset-2",
        // In a low pane the result needs the room, so one line shows at a time.
        "[@container(max-height:10rem)]:h-5 [@container(max-height:10rem)]:py-0",
      )}
    >
      {report.schema.length > 0 && (
        <Note>
          <p className="font-medium">The result breaks the outputSchema that the tool lists now.</p>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
          <ul tabIndex={0} className="max-h-20 overflow-y-auto">
            {report.schema.map(({ pointer, message }) => (
              <li key={pointer + message}>
                {pointer && (
                  <span className="mono">
                    <Visible text={pointer} />:{" "}
                  </span>
                )}
                <Visible text={message} />
              </li>
            ))}
          </ul>
        </Note>
      )}
      {report.warnings.map(({ rule, message, reason, fix }) => (
        <Note key={rule}>
          <p title={`${reason} (${rule})`}>
            <Visible className="font-medium" text={message} /> <span className="text-muted">{fix}</span>
          </p>
        </Note>
      ))}
    </div>
  );
}

function Note({ children }: { children: ReactNode }) {
  return (
    <div role="note" className="flex gap-2">
      <TriangleAlert size={14} aria-hidden className="mt-0.5 shrink-0" />
      <div className="min-w-0 flex-1 wrap-anywhere">{children}</div>
    </div>
  );
}
