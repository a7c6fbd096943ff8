import type { ToolCost } from "@/api";
import { openTab, toolPlace } from "@/state/tabs";
import { formatNumber, MeasuredRows, useRows, Visible, visibleText } from "@/ui";

const rowHeight = 28;

export const fills = { description: "bg-accent", schema: "bg-accent/40", name: "bg-line-strong" };

function percent(share: number): string {
  return share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
}

/** A bar for each tool, to the scale of the first. */
export function CostBars({ server, tools, total }: { server: string; tools: ToolCost[]; total: number }) {
  const [list, scroller] = useRows(tools.length, rowHeight, { overscan: 6, paddingStart: 6, paddingEnd: 6 });
  const width = (tokens: number) => ({ width: `${(100 * tokens) / (tools[0]?.tokens ?? 1)}%` });
  return (
    <div ref={scroller} className="min-h-0 flex-1 overflow-y-auto">
      <MeasuredRows list={list} rows={tools} rowClassName="max-w-6xl px-2">
        {(tool) => (
          <button
            type="button"
            title={`${visibleText(tool.name)} · description ${formatNumber(tool.description)} · input schema ${formatNumber(tool.schema)}`}
            onClick={() => openTab(toolPlace(server, tool.name))}
            style={{ height: rowHeight }}
            className="grid w-full grid-cols-[minmax(7rem,28%)_1fr_4rem_3rem] items-center gap-3 rounded-md px-2 text-left hover:bg-hover"
          >
            <Visible className="mono truncate" text={tool.name} />
            <span aria-hidden className="flex h-2 *:first:rounded-l-xs *:last:rounded-r-xs">
              <span className={fills.name} style={width(tool.tokens - tool.description - tool.schema)} />
              <span className={fills.description} style={width(tool.description)} />
              <span className={fills.schema} style={width(tool.schema)} />
            </span>
            <span className="text-right text-sm tabular-nums">{formatNumber(tool.tokens)}</span>
            <span className="text-right text-faint text-sm tabular-nums">{percent(tool.tokens / total)}</span>
          </button>
        )}
      </MeasuredRows>
    </div>
  );
}
