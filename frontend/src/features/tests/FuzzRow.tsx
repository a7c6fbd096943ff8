import type { FuzzRun, ServerTests } from "@/api";
import { actions } from "@/state/actions";
import { findingActions } from "@/state/findings";
import { bugsPlace } from "@/state/fuzz";
import { openTab } from "@/state/tabs";
import { countsInWords, formatCount, formatNumber } from "@/ui";
import { Caveats, FindingList } from "@/widgets/findings";
import { Row } from "./rows";

function about({ reason, failure }: ServerTests, run: FuzzRun) {
  if (run.state === "outdated") return reason;
  if (run.reason) return `Skipped: ${run.reason}`;
  if (run.state !== "passed" && run.state !== "failed") return "";
  const found = countsInWords(run.counts) || (!failure && "No bugs found");
  return [found, formatCount(run.calls, "call"), `seed ${run.seed}`].filter(Boolean).join(" · ");
}

/** A server's short run of the fuzzer. */
export function FuzzRow({ server, run }: { server: ServerTests; run: FuzzRun }) {
  const { state, ms, counts, findings } = run;
  const unlisted = counts.errors + counts.warnings - findings.length;
  return (
    <>
      <Row
        state={state}
        kind="Fuzz"
        name={server.name}
        ms={ms}
        about={about(server, run)}
        title={actions.bugs.title}
        onOpen={() => openTab(bugsPlace(server.label))}
      />
      {["passed", "failed", "cancelled"].includes(state) && (
        <div className="pl-5.5">
          <FindingList findings={findings} {...findingActions(server.label)} />
          {unlisted > 0 && <p className="px-2 text-faint text-sm">And {formatNumber(unlisted)} more.</p>}
          <Caveats run={run} />
        </div>
      )}
    </>
  );
}
