import { Fragment } from "react";
import type { ProblemGroup } from "@/api";
import { LevelIcon, Visible } from "@/ui";

export const reachRule = "tool-reach";

/** Which tools run code, write files or reach the network. It is no problem, so it stands apart from them. */
export function Reach({ summary }: { summary: ProblemGroup }) {
  return (
    <aside aria-label="What its tools can do" className="shrink-0 border-t bg-panel px-4 py-3">
      <h2 className="flex items-center gap-2 font-medium">
        <LevelIcon level={summary.level} />
        What its tools can do
      </h2>
      <p className="pl-5.5 text-faint text-sm">{summary.reason}</p>
      <dl className="mt-2 grid select-text grid-cols-[auto_1fr] items-baseline gap-x-6 gap-y-1 pl-5.5">
        {summary.findings.map(({ subject, message }) => (
          <Fragment key={subject}>
            <dt className="text-muted first-letter:uppercase">{subject}</dt>
            <dd className="mono line-clamp-3 wrap-anywhere">
              <Visible text={message} />
            </dd>
          </Fragment>
        ))}
      </dl>
    </aside>
  );
}
