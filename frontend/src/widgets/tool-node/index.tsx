import type { Port, ToolNode as Tool } from "@/api";
import { Badge, cx, Pictogram, type Picture, Visible, visibleText } from "@/ui";
import { PortDot, PortRow } from "./PortRow";

export { PortDot, PortRow };

export const nodeHeight = 176;
const portRows = 3;

// Every tool returns content blocks, whether or not it declares anything more.
const content: Port[] = [{ name: "content", type: "", required: false }];

/** A tool as a box with its inputs on the left edge and its outputs on the right. */
export function ToolNode({ tool, picture, onOpen }: { tool: Tool; picture?: Picture; onOpen: () => void }) {
  return (
    <button
      type="button"
      aria-label={`Open ${tool.label}`}
      onClick={onOpen}
      style={{ height: nodeHeight }}
      className="group flex w-full min-w-0 flex-col items-stretch rounded-lg border bg-field text-left hover:border-accent"
    >
      <span className="flex min-w-0 flex-1 flex-col px-3.5 pt-2.5">
        <span className="flex items-center gap-1.5">
          <Pictogram picture={picture} size={16} />
          <Visible
            title={visibleText(tool.label)}
            className="min-w-0 flex-1 truncate font-medium"
            text={tool.label}
          />
          {tool.readOnly && <Badge>read-only</Badge>}
          {tool.destructive && <Badge tone="danger">destructive</Badge>}
        </span>
        <Visible title={visibleText(tool.name)} className="mono truncate text-faint" text={tool.name} />
        <span
          title={visibleText(tool.description.slice(0, 600))}
          className="mt-1 line-clamp-2 text-muted text-sm wrap-anywhere"
        >
          <Visible text={tool.description} />
        </span>
      </span>
      <span className="flex h-[73px] shrink-0 justify-between gap-3 border-t py-1.5">
        <Ports ports={tool.inputs} side="in" />
        <Ports ports={tool.outputs.length > 0 ? tool.outputs : content} side="out" />
      </span>
    </button>
  );
}

function Ports({ ports, side }: { ports: Port[]; side: "in" | "out" }) {
  const shown = ports.length > portRows ? ports.slice(0, portRows - 1) : ports;
  const rest = ports.slice(shown.length);
  return (
    <span
      className={cx(
        "flex min-w-0 flex-col",
        side === "in" ? "-ml-[4.5px]" : "-mr-[4.5px] max-w-1/2 shrink-0 items-end",
      )}
    >
      {shown.map((port) => (
        <PortRow key={port.name} port={port} side={side}>
          <PortDot look={port.required ? "filled" : "empty"} />
        </PortRow>
      ))}
      {(rest.length > 0 || ports.length === 0) && (
        <span
          title={rest.map((port) => port.name).join(", ")}
          className="flex h-5 items-center px-[18px] whitespace-nowrap text-faint text-sm"
        >
          {rest.length > 0 ? `${rest.length} more` : "No inputs"}
        </span>
      )}
    </span>
  );
}
