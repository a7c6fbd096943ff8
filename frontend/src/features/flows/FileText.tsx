import { Fragment } from "react";
import type { FlowProblem } from "@/api";
import { Problems } from "@/widgets/line-problems";

const showFirst = (element: HTMLElement | null) =>
  element?.querySelector("[role=alert]")?.scrollIntoView({ block: "center" });

/** A flow's file, with each problem under its line. */
export function FileText({ text, problems }: { text: string; problems: FlowProblem[] }) {
  const lines = text.trimEnd().split(/\r?\n/);
  const lineOf = ({ line }: FlowProblem) => Math.max(1, Math.min(lines.length, line));
  // The text is cut only where there is a problem, so a long file is still a few elements.
  const ends = [...new Set([...problems.map(lineOf), lines.length])].sort((a, b) => a - b);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section ref={showFirst} aria-label="File" tabIndex={0} className="min-h-0 flex-1 overflow-auto py-3">
      {ends.map((end, at) => {
        const start = ends[at - 1] ?? 0;
        const part = lines.slice(start, end);
        return (
          <Fragment key={end}>
            <div className="mono flex gap-4 leading-5">
              <pre aria-hidden className="w-12 shrink-0 select-none text-right text-faint">
                {part.map((_, offset) => start + offset + 1).join("\n")}
              </pre>
              <pre>{part.join("\n")}</pre>
            </div>
            <Problems className="my-1" problems={problems.filter((problem) => lineOf(problem) === end)} />
          </Fragment>
        );
      })}
    </section>
  );
}
