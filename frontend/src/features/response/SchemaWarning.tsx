import { TriangleAlert } from "lucide-react";
import { api } from "@/api";
import { pastCalls, useLive } from "@/state/live";
import { useServer } from "@/state/servers";
import { Visible } from "@/ui";

/** Says where a tool's successful result breaks its current outputSchema, if it does. */
export function SchemaWarning({ callId, server }: { callId: number; server: string }) {
  const revision = useServer(server)?.catalogRevision;
  const { data: problems } = useLive(api.ResultProblems, [callId], { ...pastCalls, revision });
  if (!problems?.length) return null;
  return (
    <div role="note" className="flex shrink-0 gap-2 border-b bg-warn-soft px-4 py-1.5 text-sm text-warn">
      <TriangleAlert size={14} aria-hidden className="mt-0.5 shrink-0" />
      <div className="min-w-0 flex-1">
        <p className="font-medium">The result breaks the outputSchema that the tool lists now.</p>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
        <ul tabIndex={0} className="max-h-20 overflow-y-auto wrap-anywhere">
          {problems.map(({ pointer, message }) => (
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
      </div>
    </div>
  );
}
