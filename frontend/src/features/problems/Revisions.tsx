import { Check, Minus } from "lucide-react";
import type { ProblemReport } from "@/api";
import { Badge } from "@/ui";

/** Which revisions of the protocol the server turned out to speak. */
export function Revisions({ trials }: { trials: ProblemReport["revisions"] }) {
  return (
    <ul aria-label="Revisions" className="flex shrink-0 flex-wrap items-center gap-1.5 border-b px-4 py-2">
      {trials.map(({ revision, spoken, message }) => (
        <li key={revision} aria-label={`${revision}: ${message}`} title={message} className="flex">
          <Badge tone={spoken ? "ok" : "neutral"} icon={spoken ? Check : Minus} className="tabular-nums">
            {revision} {spoken ? "spoken" : "not spoken"}
          </Badge>
        </li>
      ))}
    </ul>
  );
}
