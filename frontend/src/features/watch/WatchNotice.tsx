import { Eye, LoaderCircle, Settings2, Unplug } from "lucide-react";
import type { WatchState } from "@/api";
import { actions } from "@/state/actions";
import { editWatch, isBusy, useWatch } from "@/state/watch";
import { FailurePanel, formatCount, IconButton } from "@/ui";

const baseName = (path: string) => path.split(/[/\\]/).at(-1);
const isAddress = (changed = "") => baseName(changed) === changed;

function describeChange([first, ...others]: string[]) {
  if (!first) return "";
  if (isAddress(first)) return `${first} came back`;
  return `${baseName(first)}${others.length > 0 ? ` and ${formatCount(others.length, "other file")}` : ""} changed`;
}

function describe({ phase, changed, closed, missing, output, held, failure, startFailure }: WatchState) {
  if (closed) return `Nothing listens at ${closed}. Waiting for it to come back`;
  const cause = describeChange(changed);
  const [doing, done] = isAddress(changed[0]) ? ["Reconnecting", "Reconnected"] : ["Restarting", "Restarted"];
  if (phase === "building") return `Building after ${cause}`;
  if (phase === "restarting") return `${doing} after ${cause}`;
  if (phase === "")
    return failure && failure.stage !== "build" ? "Not watching" : "Watching starts when the server connects";
  if (missing.length > 0) return `${missing[0]} does not exist. Waiting for it to appear`;
  if (held.length > 0) return `${describeChange(held)}. Waiting for calls and connections under way to end`;
  if (output.length > 0)
    return `Watching. ${describeChange(output)}, taken for the server's output. If that was you, save again`;
  if (failure || startFailure) return "Watching. The next change tries again";
  return cause ? `Watching. ${done} after ${cause}` : "Watching for changes";
}

interface WatchNoticeProps {
  server: string;
  /** The view shows the server's failure to start by itself. */
  buildOnly?: boolean;
  /** The view has other servers too. */
  named?: boolean;
}

/** A line on what Watch is doing, and why the last restart failed. */
export function WatchNotice({ server, buildOnly = false, named = false }: WatchNoticeProps) {
  const watch = useWatch(server);
  if (!watch?.settings.on) return null;
  const failure = watch.failure ?? (buildOnly || watch.changed.length === 0 ? undefined : watch.startFailure);
  return (
    <section
      aria-label="Watch"
      className="max-h-[clamp(7rem,100vh-31rem,40vh)] shrink-0 overflow-y-auto border-b bg-panel"
    >
      <div className="flex h-7 items-center gap-2 pr-3 pl-4 text-muted text-sm">
        {isBusy(watch) ? (
          <LoaderCircle size={13} aria-hidden className="shrink-0 animate-spin text-accent" />
        ) : watch.closed || watch.missing.length > 0 ? (
          <Unplug size={13} aria-hidden className="shrink-0 text-warn" />
        ) : (
          <Eye size={13} aria-hidden className="shrink-0 text-accent" />
        )}
        {named && (
          <span title={server} className="max-w-1/3 truncate font-medium">
            {server}
          </span>
        )}
        <span
          role="status"
          title={[watch.held, watch.output, watch.changed].find((files) => files.length > 0)?.join("\n")}
          className="flex-1 truncate"
        >
          {describe(watch)}
        </span>
        <IconButton icon={Settings2} label={actions.watchSettings.title} onClick={() => editWatch(server)} />
      </div>
      {failure && (
        <div className="px-4 pt-1 pb-3">
          <FailurePanel failure={failure} />
        </div>
      )}
    </section>
  );
}
