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
              {rest.map((text, at) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: lines have nothing else to go by
                <Detail key={at} text={text} />
              ))}
            </p>
          </div>
        );
      })}
    </div>
  );
}

const side = /^(expected|got): +(.*)$/s;

/** A side's value wraps in a column of its own, so that expected and got stay one above the other. */
function Detail({ text }: { text: string }) {
  const [, label, value] = side.exec(text) ?? [];
  if (!label) return <Visible className="block min-h-lh text-muted" text={text} />;
  return (
    <span className="flex">
      <span className="w-[10ch] shrink-0 text-muted">{label}: </span>
      <Visible className="min-w-0" text={value} />
    </span>
  );
}
