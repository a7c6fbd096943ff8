import type { FlowProblem } from "@/api";
import { cx, Visible } from "@/ui";

interface ProblemsProps {
  problems: FlowProblem[];
  title?: string;
  className?: string;
}

/** Problems by line. A failed comparison has its sides on the lines after the first. */
export function Problems({ problems, title, className }: ProblemsProps) {
  if (problems.length === 0) return null;
  return (
    <div
      role="alert"
      className={cx("flex shrink-0 flex-col gap-2 overflow-y-auto bg-danger-soft px-4 py-2.5", className)}
    >
      {title && <p className="font-medium">{title}</p>}
      {problems.map(({ line, message }) => {
        const [first, ...rest] = message.split("\n");
        return (
          <div key={`${line} ${message}`} className="flex items-baseline gap-3">
            <span className="shrink-0 font-medium text-danger text-sm tabular-nums">Line {line}</span>
            <p className="mono min-w-0 whitespace-pre-wrap wrap-anywhere">
              <Visible text={first} />
              <span className="block text-muted">{rest.join("\n")}</span>
            </p>
          </div>
        );
      })}
    </div>
  );
}
