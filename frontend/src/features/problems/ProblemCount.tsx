import { api } from "@/api";
import { actions, runAction } from "@/state/actions";
import { useLive } from "@/state/live";
import { countsInWords, formatNumber, LevelIcon, Tooltip } from "@/ui";

/** A server's errors and warnings, for the status bar. Nothing shows while it has none. */
export function ProblemCount({ server }: { server: string }) {
  const { data: counts } = useLive(api.CountProblems, [server], {
    topic: "servers",
    delayMs: 300,
    steady: true,
  });
  if (!counts || counts.errors + counts.warnings === 0) return null;
  const shown = [
    ["error", counts.errors],
    ["warning", counts.warnings],
  ] as const;
  return (
    <Tooltip label={actions.problems.title} keys={actions.problems.keys}>
      <button
        type="button"
        aria-label={`Problems: ${countsInWords(counts)}`}
        onClick={() => runAction("problems")}
        className="flex h-6 shrink-0 items-center gap-2.5 rounded-md px-1.5 text-muted tabular-nums hover:bg-hover"
      >
        {shown
          .filter(([, count]) => count > 0)
          .map(([level, count]) => (
            <span key={level} className="flex items-center gap-1">
              <LevelIcon level={level} size={13} />
              {formatNumber(count)}
            </span>
          ))}
      </button>
    </Tooltip>
  );
}
