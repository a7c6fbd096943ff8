import {
  Braces,
  Coins,
  Ellipsis,
  Grid3x3,
  History,
  ListChecks,
  Pencil,
  Plug,
  Send,
  ServerOff,
  TriangleAlert,
  Unplug,
  Wrench,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, type ServerView } from "@/api";
import { actionProps, actions, itemProps, runAction } from "@/state/actions";
import { wantsSignIn } from "@/state/auth";
import { useIcons } from "@/state/icons";
import { showWireLog } from "@/state/layout";
import { useLive } from "@/state/live";
import { connect, disconnect, isLive, serverMenu } from "@/state/serverActions";
import { shortName, useCatalogs, useRecordedServers, useServer, useToolsCaveats } from "@/state/servers";
import { serverPlace } from "@/state/tabs";
import {
  Button,
  EmptyState,
  FailurePanel,
  formatNumber,
  IconButton,
  Menu,
  Pictogram,
  useSize,
  Visible,
} from "@/ui";
import { NodeGrid } from "./NodeGrid";
import { Ping } from "./Ping";
import { ServerFacts } from "./ServerFacts";
import { StandingIcon, standingWord } from "./Standing";

interface ServerOverviewProps {
  name: string;
  questions: ReactNode;
  /** For the header, and for just below it. */
  controls: ReactNode;
  notices: ReactNode;
  /** The Auth pane, which also stands in for a failure that only asks for a sign-in. */
  auth: (view: ServerView) => ReactNode;
}

export function ServerOverview({ name, questions, controls, notices, auth }: ServerOverviewProps) {
  const view = useServer(name);
  const catalog = useCatalogs().get(name);
  const { afterCount, whyNone } = useToolsCaveats(name);
  const [scroller, setScroller] = useState<HTMLDivElement | null>(null);
  const [introRef, intro] = useSize();
  const recorded = useRecordedServers().includes(name);
  const isOfProject = useLive(api.ProjectFolderOf, view ? null : [name]).data;
  if (!view && (recorded || isOfProject)) {
    return (
      <EmptyState icon={History} action={<Button onClick={showWireLog}>Show the wire log</Button>}>
        {name} is known only from its history and wire log.
        {!isOfProject && " Add a server with this name to call it from here."}
      </EmptyState>
    );
  }
  if (!view) {
    return (
      <EmptyState icon={ServerOff} keys={actions.addServer.keys}>
        No saved server is called {name}. Add it to see its tools.
      </EmptyState>
    );
  }
  const tools = catalog?.entries.filter((entry) => entry.kind === "tool") ?? [];
  const failure = view.status === "failed" && !wantsSignIn(view) ? view.failure : undefined;

  return (
    <section aria-label="Overview" className="flex min-h-0 flex-1 flex-col">
      <Header view={view} controls={controls} />
      {notices}
      <div ref={setScroller} className="flex min-h-0 flex-1 flex-col overflow-y-auto">
        <div ref={introRef} className="flex flex-col gap-5 px-4 pt-4">
          {failure && (
            <FailurePanel failure={failure} onRetry={() => connect(name)}>
              {!view.project && (
                <Button icon={Pencil} onClick={() => runAction("editServer")}>
                  Edit
                </Button>
              )}
            </FailurePanel>
          )}
          {questions}
          {(!failure || view.info || view.project) && <ServerFacts view={view} />}
          {auth(view)}
          {catalog?.warnings.map((warning) => (
            <p key={warning} className="flex gap-2 text-warn wrap-anywhere">
              <TriangleAlert size={14} aria-hidden className="mt-[3px] shrink-0" />
              <Visible text={warning} />
            </p>
          ))}
          {tools.length > 0 && (
            <h2 className="flex gap-2 pb-2.5 font-medium">
              Tools
              <span className="font-normal text-faint">
                {formatNumber(tools.length)}
                {afterCount}
              </span>
            </h2>
          )}
        </div>
        {tools.length > 0 ? (
          <NodeGrid view={view} tools={tools} scroller={scroller} top={intro.height} width={intro.width} />
        ) : (
          view.status !== "failed" && <NoTools status={view.status} whyNone={whyNone} />
        )}
      </div>
    </section>
  );
}

/** Buttons where there is room, and always in the menu. */
const views = [
  ["problems", ListChecks],
  ["hosts", Grid3x3],
  ["cost", Coins],
  ["types", Braces],
  ["compose", Send],
] as const;

const viewItems = views.map(([id, icon]) => ({ ...itemProps(id), icon, onSelect: () => runAction(id) }));

function Header({ view, controls }: { view: ServerView; controls: ReactNode }) {
  const { name, status } = view;
  const iconOf = useIcons();
  return (
    <header className="@container flex h-11 shrink-0 items-center gap-3 border-b px-4">
      <Pictogram picture={iconOf(serverPlace(name))} size={20} className="-mr-1" />
      <h1 title={name} className="truncate font-semibold text-lg">
        {shortName(view)}
      </h1>
      <span role="status" className="flex flex-1 items-center gap-1 whitespace-nowrap text-muted text-sm">
        <StandingIcon view={view} />
        <span className="@max-xl:sr-only">{standingWord(view)}</span>
      </span>
      <div className="flex items-center gap-1">
        {view.info && <Ping server={name} revision={view.info.protocol} />}
        {controls}
        <span className="@max-3xl:hidden flex gap-1">
          {views.map(([id, icon]) => (
            <IconButton key={id} icon={icon} {...actionProps(id)} />
          ))}
          {!view.project && <IconButton icon={Pencil} {...actionProps("editServer")} />}
        </span>
        <Menu items={[...viewItems, ...serverMenu(view)]}>
          <IconButton icon={Ellipsis} label="Server menu" />
        </Menu>
      </div>
      {isLive(view) ? (
        <Button icon={Unplug} onClick={() => disconnect(name)}>
          {status === "connecting" ? "Cancel" : "Disconnect"}
        </Button>
      ) : (
        <Button
          variant={wantsSignIn(view) ? "secondary" : "primary"}
          icon={Plug}
          keys={actions.connect.keys}
          className="@max-md:[&_kbd]:hidden"
          onClick={() => connect(name)}
        >
          Connect
        </Button>
      )}
    </header>
  );
}

function NoTools({ status, whyNone }: { status: string; whyNone?: string }) {
  if (whyNone) return <EmptyState icon={Wrench}>{whyNone}</EmptyState>;
  if (status === "connecting") return <EmptyState icon={Plug}>Waiting for the server to answer.</EmptyState>;
  if (status === "connected")
    return <EmptyState icon={Wrench}>This server lists no tools. They appear here when it does.</EmptyState>;
  return (
    <EmptyState icon={Plug} keys={actions.connect.keys}>
      Connect to see this server's tools.
    </EmptyState>
  );
}
