import { CircleAlert, TriangleAlert } from "lucide-react";
import type { Problem } from "@/api";
import { Badge, formatCount, Visible } from "@/ui";
import { pathOf } from "./pointer";

interface ProblemListProps {
  problems: Problem[];
  /** The pointer of the field that the list is under. Problems further in are named by their path from it. */
  under?: string;
  id?: string;
}

export function ProblemList({ problems, under = "", id }: ProblemListProps) {
  if (problems.length === 0) return null;
  return (
    <ul id={id} className="flex flex-col gap-0.5 text-danger text-sm">
      {problems.map(({ pointer, message }) => (
        <li key={pointer + message} className="flex gap-1.5">
          <CircleAlert size={12} aria-hidden className="mt-[3px] shrink-0" />
          <span className="min-w-0 wrap-anywhere">
            {pointer !== under && <span className="mono">{pathOf(pointer.slice(under.length))}: </span>}
            <Visible text={message} />
          </span>
        </li>
      ))}
    </ul>
  );
}

export function ProblemCount({ problems, className }: { problems: Problem[]; className?: string }) {
  if (problems.length === 0) return null;
  return (
    <Badge tone="warn" icon={TriangleAlert} title="It can still be sent as it is" className={className}>
      {formatCount(problems.length, "problem")}
    </Badge>
  );
}
