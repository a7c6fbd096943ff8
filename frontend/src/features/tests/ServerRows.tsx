import { RefreshCw } from "lucide-react";
import { type ReactNode, use } from "react";
import type { ContractChanges, ServerTests } from "@/api";
import { actions, buttonProps } from "@/state/actions";
import { openTab, serverPlace } from "@/state/tabs";
import {
  Button,
  countsInWords,
  FailurePanel,
  formatCount,
  formatNumber,
  LevelIcon,
  sentenceCase,
  Visible,
} from "@/ui";
import { FuzzRow } from "./FuzzRow";
import { Details, IsRunning, Row } from "./rows";

/** Draws how a server's definitions differ. */
export type ChangeSlot = (server: string, changes: ContractChanges) => ReactNode;

interface ServerRowsProps {
  server: ServerTests;
  /** Which of its tests are listed. */
  fuzz: boolean;
  check: boolean;
  snapshot: boolean;
  changes: ChangeSlot;
}

export function ServerRows({ server, check, snapshot, fuzz, changes }: ServerRowsProps) {
  const { failure } = server;
  const unreached = failure && (
    <Details>
      <FailurePanel failure={failure} />
    </Details>
  );
  return (
    <>
      {check && (
        <li>
          <CheckRow server={server} />
          {server.check.state === "failed" && unreached}
        </li>
      )}
      {snapshot && (
        <li>
          <SnapshotRow server={server} changes={changes} />
          {server.snapshot.state === "failed" && unreached}
        </li>
      )}
      {fuzz && server.fuzz && (
        <li>
          <FuzzRow server={server} run={server.fuzz} />
          {server.fuzz.state === "failed" && unreached}
        </li>
      )}
    </>
  );
}

function CheckRow({ server: { name, label, reason, failure, check } }: { server: ServerTests }) {
  const { state, ms, counts, ignored, findings } = check;
  const ended = (state === "passed" || state === "failed") && !failure;
  const found = [countsInWords(counts) || "No problems", ignored > 0 && `${formatNumber(ignored)} ignored`];
  const unlisted = counts.errors + counts.warnings - findings.length;
  return (
    <>
      <Row
        state={state}
        kind="Check"
        name={name}
        ms={ms}
        about={state === "outdated" ? reason : ended ? found.filter(Boolean).join(" · ") : ""}
        title={actions.problems.title}
        onOpen={() => openTab({ kind: "problems", server: label, name: "" })}
      />
      {ended && findings.length > 0 && (
        <Details>
          {findings.map(({ level, rule, subject, message, fix }, at) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: rows hold no state, and two can be alike.
            <div key={at} className="flex items-baseline gap-2">
              <span className="translate-y-0.5">
                <LevelIcon level={level} size={13} />
              </span>
              <p className="min-w-0 flex-1 wrap-anywhere">
                <Visible className="mono mr-2" text={subject} />
                <Visible className="text-muted" text={message} />
                {fix && findings[at + 1]?.fix !== fix && (
                  <span className="block text-faint text-sm">{fix}</span>
                )}
              </p>
              <span className="shrink-0 text-faint text-xs @max-xl:hidden">{rule}</span>
            </div>
          ))}
          {unlisted > 0 && <p className="text-faint text-sm">And {formatNumber(unlisted)} more.</p>}
        </Details>
      )}
    </>
  );
}

/** Its cause may be too long for the row. */
const isUnusable = ({ state, problem }: ServerTests["snapshot"]) => state === "failed" && Boolean(problem);

function aboutSnapshot({ reason, snapshot }: ServerTests) {
  const { state, file, changes, updated, problem } = snapshot;
  const count = changes.breaking + changes.descriptions + changes.compatible;
  if (state === "outdated") return reason;
  if (updated) return `Wrote ${file}`;
  if (isUnusable(snapshot)) return `${file} cannot be used`;
  if (problem) return sentenceCase(problem) ? problem.charAt(0).toUpperCase() + problem.slice(1) : problem;
  if (count > 0) return `${formatCount(count, "change")} from ${file}`;
  return state === "passed" ? `The same as ${file}` : "";
}

function SnapshotRow({ server, changes }: Pick<ServerRowsProps, "server" | "changes">) {
  const { name, label, failure, snapshot } = server;
  const isRunning = use(IsRunning);
  const wantsUpdate =
    !failure && (snapshot.state === "failed" || (snapshot.state === "skipped" && snapshot.problem));
  return (
    <>
      <Row
        state={snapshot.state}
        kind="Snapshot"
        name={name}
        about={aboutSnapshot(server)}
        title="Show the server"
        onOpen={() => openTab(serverPlace(label))}
      />
      {wantsUpdate && (
        <Details>
          {isUnusable(snapshot) && (
            <Visible as="p" className="text-muted wrap-anywhere" text={snapshot.problem ?? ""} />
          )}
          {snapshot.changes.rows.length > 0 && (
            <div className="overflow-hidden rounded-md border">{changes(label, snapshot.changes)}</div>
          )}
          <p className="flex items-center gap-3 text-faint text-sm">
            <Button size="sm" icon={RefreshCw} disabled={isRunning} {...buttonProps("updateSnapshots")}>
              {actions.updateSnapshots.title}
            </Button>
            Accepts what the servers list now.
          </p>
        </Details>
      )}
    </>
  );
}
