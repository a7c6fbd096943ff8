import { ArrowDownUp, Search, Send, X } from "lucide-react";
import { useCallback, useEffect, useMemo, useState } from "react";
import { api, type Frame } from "@/api";
import { actionProps, useHandlers } from "@/state/actions";
import { chatIdOf, useChat } from "@/state/chats";
import { useCallDocuments } from "@/state/documents";
import { useFlow, useSelectedStep } from "@/state/flows";
import { useChangeSignal } from "@/state/live";
import { useActiveTab } from "@/state/tabs";
import { useWantedFrame } from "@/state/wire";
import { Button, EmptyState, formatCount, IconButton, Input, onEscape } from "@/ui";
import { useSettled } from "@/widgets/document-view/useSearch";
import { FrameList } from "@/widgets/frame-list/FrameList";
import { FrameTools } from "./FrameTools";

const groups: { label: string; about: string; kinds: Frame["kind"][] }[] = [
  { label: "Requests", about: "Requests and their replies", kinds: ["request", "result", "error"] },
  { label: "Notifications", about: "Progress, logs and changes", kinds: ["notification"] },
  { label: "HTTP", about: "Request and status lines, with their headers", kinds: ["http"] },
  { label: "stderr", about: "What the process wrote to stderr", kinds: ["stderr"] },
  { label: "Notes", about: "Starts, exits and what else Patchbay did or noticed", kinds: ["note"] },
  { label: "Problems", about: "Errors, warnings and stray output", kinds: ["error", "warning", "stray"] },
];

/** A flood is redrawn this often, which leaves the window time for its user. */
const REDRAW_MS = 120;

/** Everything that has passed between Patchbay and the active tab's server. */
export function WireLog() {
  const tab = useActiveTab();
  const wanted = useWantedFrame();
  if (tab?.kind === "flow") return <FlowLog path={tab.name} />;
  if (tab?.kind === "chat") return <ChatLog id={chatIdOf(tab)} />;
  if (!tab) return <EmptyState icon={ArrowDownUp}>Open a server to see what crosses its wire.</EmptyState>;
  // A frame that is asked for starts the log afresh, since a filter could hide it.
  return <ServerLog key={`${wanted.times} ${tab.server}`} server={tab.server} />;
}

/** A flow's wire is that of its selected step's server, or else of its first. */
function FlowLog({ path }: { path: string }) {
  const flow = useFlow(path).data;
  const server = useSelectedStep(flow)?.peer || flow?.steps.find(({ peer }) => peer)?.peer;
  if (server) return <ServerLog key={server} server={server} />;
  return <EmptyState icon={ArrowDownUp}>Add a step to see what crosses its server's wire.</EmptyState>;
}

/** A chat's wire is that of its first server. */
function ChatLog({ id }: { id: number }) {
  const server = useChat(id).data?.setup.servers[0]?.server;
  if (server) return <ServerLog key={server} server={server} />;
  return (
    <EmptyState icon={ArrowDownUp}>Send a prompt with a server to see what crosses its wire.</EmptyState>
  );
}

function ServerLog({ server }: { server: string }) {
  const [first] = useState(() => useWantedFrame.getState().placed);
  useEffect(() => useWantedFrame.setState({ placed: undefined }), []);
  const composes = useHandlers(({ compose }) => Boolean(compose?.length));
  const [typed, setTyped] = useState("");
  const [chosen, setChosen] = useState<typeof groups>([]);
  const [total, setTotal] = useState<number>();
  const search = useSettled(typed.trim(), 120);
  const filter = useMemo(
    () => ({ callId: 0, server, search, kinds: chosen.flatMap(({ kinds }) => kinds) }),
    [server, search, chosen],
  );
  const documents = useCallDocuments();
  const signal = useChangeSignal("frames", REDRAW_MS);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a full log keeps its total, so only the signal tells that frames have arrived.
  const load = useCallback(
    async (from: number, count: number) => {
      const { total, frames } = await api.Frames({ ...filter, from, count });
      setTotal(total);
      return { total, rows: frames };
    },
    [filter, signal],
  );
  const toggle = (group: (typeof groups)[number]) =>
    setChosen(chosen.includes(group) ? chosen.filter((other) => other !== group) : [...chosen, group]);

  return (
    <div className="@container flex h-full flex-col">
      <header className="flex h-9 shrink-0 items-center gap-0.5 border-b bg-panel pr-2 pl-4">
        <h2 title={server} className="mr-3 hidden max-w-48 truncate font-medium @3xl:block">
          Wire <span className="font-normal text-faint">{server}</span>
        </h2>
        <span className="relative mr-2 min-w-20 max-w-56 flex-[99_1_0]">
          <Search size={12} aria-hidden className="absolute top-1.5 left-2 text-faint" />
          <Input
            aria-label="Filter frames"
            placeholder="Filter"
            className="max-h-6 pl-6.5 align-top text-sm"
            value={typed}
            onChange={setTyped}
            onKeyDown={typed ? onEscape(() => setTyped("")) : undefined}
          />
        </span>
        <fieldset
          aria-label="Show only"
          className="flex min-w-0 gap-0.5 overflow-x-auto [scrollbar-width:none]"
        >
          {groups.map((group) => (
            <Button
              key={group.label}
              variant="ghost"
              size="sm"
              title={group.about}
              aria-pressed={chosen.includes(group)}
              onClick={() => toggle(group)}
            >
              {group.label}
            </Button>
          ))}
        </fieldset>
        <span className="flex-1" />
        <span className="hidden px-2 text-faint text-sm whitespace-nowrap tabular-nums @4xl:inline">
          {total !== undefined && formatCount(total, "frame")}
        </span>
        {composes && <IconButton icon={Send} {...actionProps("compose")} />}
        <IconButton icon={X} {...actionProps("toggleWire")} label="Hide the wire log" />
      </header>
      <div className="min-h-0 flex-1">
        <FrameList
          key={JSON.stringify(filter)}
          dense
          first={search || chosen.length > 0 ? undefined : first}
          label="Frames"
          load={load}
          reader={documents}
          empty={
            search || chosen.length > 0
              ? "No frame matches the filter."
              : "Nothing has crossed the wire. Connect to see the handshake."
          }
          tools={(frame, show) => <FrameTools frame={frame} filter={filter} onShow={show} />}
        />
      </div>
    </div>
  );
}
