import { RotateCw } from "lucide-react";
import { Fragment, useState } from "react";
import { api, type ImportPreview } from "@/api";
import { revokeTokens } from "@/state/auth";
import { keepingForRun, withPassphrase } from "@/state/passphrase";
import { refreshServers } from "@/state/servers";
import { openTab, serverPlace } from "@/state/tabs";
import { closePreview, finishImport } from "@/state/transfer";
import { Button, Checkbox, DialogFooter, formatCount, Gradual, toast, useSubmit } from "@/ui";
import { CandidateRow, type Decision } from "./CandidateRow";

interface PreviewProps {
  preview: ImportPreview;
  path: string;
  /** Hears whether the choices differ from those that were suggested. */
  onEdited: (edited: boolean) => void;
  onReadAgain: () => void;
}

/** What a source holds, and the choice of what to save from it. */
export function Preview({ preview: { id, candidates }, path, onEdited, onReadAgain }: PreviewProps) {
  const suggested = candidates.map(({ standing }): Decision => (standing === "new" ? "add" : "skip"));
  const [decisions, setDecisions] = useState(suggested);
  const decide = (next: Decision[]) => {
    setDecisions(next);
    onEdited(next.some((decision, at) => decision !== suggested[at]));
  };
  const choices = decisions.flatMap((decision, index) =>
    decision === "skip" ? [] : [{ index, replace: decision === "replace" }],
  );
  const isNew = (at: number) => candidates[at]?.standing === "new";
  const ofNew = decisions.filter((_, at) => isNew(at));
  const decideNew = (decision: Decision) => decide(decisions.map((old, at) => (isNew(at) ? decision : old)));

  const { submit, refusal, setRefusal } = useSubmit(async () => {
    setRefusal("");
    const options = { keepForRun: false };
    const imported = await withPassphrase(
      () => api.Import(id, choices, options.keepForRun),
      [keepingForRun(options)],
    );
    if (!imported) return;
    await refreshServers();
    finishImport();
    const [first] = imported.names;
    if (first) openTab(serverPlace(first));
    for (const notice of imported.notices) toast(notice);
    toast(`Imported ${formatCount(imported.names.length, "server")}`);
    void revokeTokens();
  });

  return (
    <form onSubmit={submit} className="flex min-h-0 flex-col">
      <p className="shrink-0 border-b px-5 pb-3 text-muted">
        Importing starts nothing. You are asked before a command first runs.
      </p>
      <div className="overflow-y-auto pb-2">
        {path && <Origin host="File" path={path} />}
        <Gradual>
          {candidates.map((candidate, at) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a candidate is known by its place
            <Fragment key={at}>
              {candidate.host && candidate.path !== candidates[at - 1]?.path && (
                <Origin host={candidate.host} path={candidate.path} />
              )}
              <CandidateRow
                candidate={candidate}
                decision={decisions[at] ?? "skip"}
                onDecide={(decision) => decide(decisions.with(at, decision))}
              />
            </Fragment>
          ))}
        </Gradual>
      </div>
      <DialogFooter refusal={refusal}>
        {ofNew.length > 1 && (
          <Checkbox
            label="All new servers"
            className="mr-auto text-muted"
            checked={!ofNew.includes("skip")}
            onChange={(checked) => decideNew(checked ? "add" : "skip")}
          />
        )}
        {(refusal || path || candidates[0]?.host) && (
          <Button
            icon={RotateCw}
            title="Read the servers again, and start the choices afresh"
            onClick={onReadAgain}
          >
            Read again
          </Button>
        )}
        <Button onClick={closePreview}>Cancel</Button>
        <Button autoFocus type="submit" variant="primary" disabled={choices.length === 0}>
          {choices.length > 0 ? `Import ${formatCount(choices.length, "server")}` : "Import"}
        </Button>
      </DialogFooter>
    </form>
  );
}

function Origin({ host, path }: { host: string; path: string }) {
  return (
    <h3 className="sticky top-0 z-10 flex h-7 items-center gap-2 bg-panel px-5 text-sm not-first:mt-2">
      <span className="shrink-0 font-medium">{host}</span>
      <span title={path} className="truncate text-faint">
        {path}
      </span>
    </h3>
  );
}
