import { useVirtualizer } from "@tanstack/react-virtual";
import { api, type CatalogEntry, type ServerView } from "@/api";
import { useIcons } from "@/state/icons";
import { useLive } from "@/state/live";
import { openTab, toolPlace } from "@/state/tabs";
import { Visible } from "@/ui";
import { nodeHeight, ToolNode } from "@/widgets/tool-node";

const gap = 16;
const narrowestNode = 264;

interface NodeGridProps {
  view: ServerView;
  tools: CatalogEntry[];
  scroller: HTMLElement | null;
  /** How far down the scroller the grid starts. */
  top: number;
  width: number;
}

/** A server's tools as nodes. Only the rows on screen are drawn, or fetched. */
export function NodeGrid({ view, tools, scroller, top, width }: NodeGridProps) {
  const columns = Math.max(1, Math.floor((width - gap) / (narrowestNode + gap)));
  const grid = useVirtualizer({
    count: width > 0 ? Math.ceil(tools.length / columns) : 0,
    getScrollElement: () => scroller,
    estimateSize: () => nodeHeight + gap,
    scrollMargin: top,
    overscan: 1,
  });
  return (
    <div className="relative shrink-0" style={{ height: grid.getTotalSize() }}>
      {grid.getVirtualItems().map(({ index, start }) => (
        <div
          key={index}
          className="absolute grid"
          style={{
            top: start - top,
            left: gap,
            right: gap,
            gap,
            gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
          }}
        >
          <NodeRow
            view={view}
            names={tools.slice(index * columns, (index + 1) * columns).map((tool) => tool.name)}
          />
        </div>
      ))}
    </div>
  );
}

function NodeRow({ view: { name: server, catalogRevision }, names }: { view: ServerView; names: string[] }) {
  const { data, error } = useLive(api.Nodes, [server, names], {
    revision: catalogRevision,
    keepPrevious: true,
  });
  const iconOf = useIcons();
  if (error) return <Visible as="p" className="text-danger" text={error.message} />;
  const open = (name: string) => openTab(toolPlace(server, name), { preview: true, focus: true });
  return data?.map((tool, at) => (
    <ToolNode
      // biome-ignore lint/suspicious/noArrayIndexKey: a server may list one name twice
      key={at}
      tool={tool}
      picture={iconOf(toolPlace(server, tool.name))}
      onOpen={() => open(tool.name)}
    />
  ));
}
