import { Check, Minus, TriangleAlert } from "lucide-react";
import type { ImportCandidate } from "@/api";
import { useLossOnClosing } from "@/state/servers";
import { Badge, Checkbox, cx, Select, sentenceCase } from "@/ui";

/** For a name that is taken, "add" keeps both. */
export type Decision = "skip" | "add" | "replace";

interface CandidateRowProps {
  candidate: ImportCandidate;
  decision: Decision;
  onDecide: (decision: Decision) => void;
}

export function CandidateRow({ candidate, decision, onDecide }: CandidateRowProps) {
  const { standing, saveAs, freeName, target, variables, inputs, notes, skipped } = candidate;
  const name = (standing === "new" ? saveAs : candidate.name || saveAs) || "No server";
  const settled = standing === "saved" || standing === "skipped";
  const Mark = { saved: Check, skipped: Minus, conflict: TriangleAlert, new: undefined }[standing];
  return (
    <fieldset aria-label={name} className="flex min-w-0 gap-2.5 px-5 pt-2.5 pb-1">
      <span className="flex h-6 w-4 shrink-0 items-center justify-center">
        {Mark ? (
          <Mark size={14} aria-hidden className={settled ? "text-faint" : "text-warn"} />
        ) : (
          <Checkbox
            aria-label={`Import ${name}`}
            checked={decision === "add"}
            onChange={(checked) => onDecide(checked ? "add" : "skip")}
          />
        )}
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-0.5">
        <div className="flex h-6 items-center gap-2">
          <span title={name} className={cx("truncate font-medium", settled && "text-muted")}>
            {name}
          </span>
          {standing === "saved" && <Badge>Already saved</Badge>}
          {standing === "skipped" && <Badge>Skipped</Badge>}
          {standing === "conflict" && <Badge tone="warn">Name in use</Badge>}
        </div>
        {target && <p className="mono whitespace-pre-wrap text-muted wrap-anywhere">{target}</p>}
        <div className="flex flex-col gap-0.5 text-faint text-sm wrap-anywhere">
          {skipped && <p className={sentenceCase(skipped)}>{skipped}</p>}
          {standing === "saved" && saveAs !== name && <p>Its name here is {saveAs}</p>}
          {!settled && variables.length > 0 && <p>Sets {variables.join(", ")}</p>}
          {!settled && inputs.length > 0 && <p>Will ask for {inputs.join(", ")}</p>}
          {[...new Set(notes)].map((note) => (
            <p key={note} className={sentenceCase(note)}>
              {note}
            </p>
          ))}
          {standing === "conflict" && decision !== "skip" && (
            <p className="text-warn">
              {decision === "add"
                ? `Will be saved as ${freeName}`
                : "Will replace the saved server's settings and secrets"}
            </p>
          )}
          {decision === "replace" && <ReplacingEnds server={saveAs} />}
        </div>
      </div>
      {standing === "conflict" && (
        <Select
          aria-label={`What to do with ${name}`}
          className="h-7 w-28 shrink-0"
          value={decision}
          onChange={(value) => onDecide(value as Decision)}
        >
          <option value="skip">Skip</option>
          <option value="add">Keep both</option>
          <option value="replace">Replace</option>
        </Select>
      )}
    </fieldset>
  );
}

function ReplacingEnds({ server }: { server: string }) {
  const loss = useLossOnClosing(server);
  return loss && <p className="text-warn">That {loss}</p>;
}
