import { ChevronDown, ChevronUp } from "lucide-react";
import { memo, type ReactNode, useCallback, useLayoutEffect, useRef, useState } from "react";
import { useLayout } from "@/state/layout";
import { Badge, cx, formatCount, formatNumber, formatTime, MeasuredRows, useRows, Visible } from "@/ui";
import type { LogEntry } from "./session";

const origins = {
  fromApp: "from app",
  toApp: "to app",
  console: "console",
  csp: "CSP",
  host: "host",
} as const;

interface AppLogProps {
  log: LogEntry[];
  status?: string;
  /** The app's own tools, which share the drawer with the log. */
  tools?: { count: number; panel: ReactNode };
  /** Buttons for the end of its bar. */
  children: ReactNode;
}

export function AppLog({ log, status, tools, children }: AppLogProps) {
  const [wantsTools, setWantsTools] = useState(false);
  const toolsOpen = wantsTools && tools !== undefined;
  const open = useLayout((layout) => layout.appLog) && !toolsOpen;
  const toggleLog = () => {
    setWantsTools(false);
    useLayout.setState({ appLog: !open });
  };
  const toggleTools = () => {
    setWantsTools(!toolsOpen);
    useLayout.setState({ appLog: false });
  };
  const problems = log.filter((entry) => entry.problem).length;
  return (
    <section
      aria-label="App log"
      className={cx(
        "mt-auto flex shrink-0 flex-col border-t bg-panel",
        open && "h-[38%]",
        toolsOpen && "h-1/2",
      )}
    >
      <div className="flex h-8 shrink-0 items-center gap-1 pr-3 pl-2.5 text-sm">
        <Toggle label="Log" count={log.length} open={open} onClick={toggleLog}>
          {problems > 0 && <Badge tone="warn">{formatCount(problems, "problem")}</Badge>}
        </Toggle>
        {tools && <Toggle label="Tools" count={tools.count} open={toolsOpen} onClick={toggleTools} />}
        <span role="status" className="flex-1 truncate text-faint">
          {status}
        </span>
        {children}
      </div>
      {open && <Rows log={log} />}
      {/* Only hidden, so that a look at the log loses no arguments and no result. */}
      <div hidden={!toolsOpen} className="min-h-0 flex-1 border-t bg-canvas">
        {tools?.panel}
      </div>
    </section>
  );
}

interface ToggleProps {
  label: string;
  count: number;
  open: boolean;
  onClick: () => void;
  children?: ReactNode;
}

function Toggle({ label, count, open, onClick, children }: ToggleProps) {
  const Chevron = open ? ChevronDown : ChevronUp;
  return (
    <button
      type="button"
      aria-expanded={open}
      onClick={onClick}
      className="flex h-6 shrink-0 items-center gap-1.5 rounded-md px-1.5 font-medium hover:bg-hover aria-expanded:bg-selected"
    >
      <Chevron size={13} aria-hidden className="text-faint" />
      {label}
      <span className="font-normal text-faint tabular-nums">{formatNumber(count)}</span>
      {children}
    </button>
  );
}

const rowHeight = 24;

/** Virtual, since a flood replaces every row many times a second. */
function Rows({ log }: { log: LogEntry[] }) {
  const following = useRef(true);
  const lastTop = useRef(0);
  const [opened, setOpened] = useState<number>();
  const [list, scroller] = useRows(log.length, rowHeight, {
    getItemKey: useCallback((at: number) => log[at]?.id ?? at, [log]),
    overscan: 100,
  });
  useLayoutEffect(() => {
    if (following.current && log.length > 0) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, [log, scroller]);
  return (
    <div
      ref={scroller}
      role="log"
      className="mono min-h-0 flex-1 overflow-y-auto border-t"
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        // The end also moves away when the pane shrinks, which is no wish to stop following it.
        if (scrollHeight - scrollTop - clientHeight < 8) following.current = true;
        else if (scrollTop < lastTop.current) following.current = false;
        lastTop.current = scrollTop;
      }}
    >
      <MeasuredRows list={list} rows={log}>
        {(entry) => <Row entry={entry} open={entry.id === opened} onOpen={setOpened} />}
      </MeasuredRows>
    </div>
  );
}

interface RowProps {
  entry: LogEntry;
  open: boolean;
  onOpen: (id: number | undefined) => void;
}

const Row = memo(function Row({ entry: { id, at, kind, problem, summary, body }, open, onOpen }: RowProps) {
  return (
    <>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => onOpen(open ? undefined : id)}
        className="flex h-6 w-full items-center gap-2 px-4 text-left hover:bg-hover aria-expanded:bg-selected"
      >
        <span className="text-faint text-xs">{formatTime(at, "ms")}</span>
        <span className="w-[8ch] shrink-0 text-faint">{origins[kind]}</span>
        <Visible className={cx("truncate", problem && "text-warn")} text={summary} />
      </button>
      {open && (
        <Visible
          as="pre"
          className="whitespace-pre-wrap px-4 py-1.5 text-muted wrap-anywhere"
          text={body || summary}
        />
      )}
    </>
  );
});
