import {
  ArrowDownUp,
  Keyboard,
  MessageCircleQuestion,
  Monitor,
  Moon,
  Search,
  Sun,
  ZoomIn,
} from "lucide-react";
import { UnseenRuns } from "@/features/bugs";
import { UnseenLoads } from "@/features/load";
import { ProblemCount } from "@/features/problems";
import { StandingIcon, standingWord } from "@/features/servers";
import { actionProps, actions, buttonProps, runAction } from "@/state/actions";
import { useBusyChats } from "@/state/chats";
import { useLayout } from "@/state/layout";
import { useQuestions } from "@/state/questions";
import { useServer } from "@/state/servers";
import { openTab, serverPlace, useActiveServerName } from "@/state/tabs";
import { Button, formatCount, IconButton, Menu } from "@/ui";

const themes = [
  { theme: "system", action: "themeSystem", icon: Monitor },
  { theme: "light", action: "themeLight", icon: Sun },
  { theme: "dark", action: "themeDark", icon: Moon },
] as const;

export function StatusBar() {
  const server = useServer(useActiveServerName());
  const waiting = useQuestions().length + useBusyChats().filter(({ asks }) => asks).length;
  const chosen = useLayout((layout) => layout.theme);
  const wire = useLayout((layout) => layout.wire);
  const zoom = useLayout((layout) => layout.zoom);
  const themeItems = themes.map(({ action, icon }) => ({
    label: actions[action].title,
    icon,
    onSelect: () => runAction(action),
  }));

  return (
    <footer className="flex h-7 shrink-0 items-center gap-1 border-t bg-panel px-1.5 text-faint text-sm">
      {server && (
        <button
          type="button"
          title={server.target}
          onClick={() => openTab(serverPlace(server.name))}
          className="flex h-6 min-w-0 items-center gap-2 rounded-md px-1.5 whitespace-nowrap hover:bg-hover"
        >
          <StandingIcon view={server} />
          <span className="max-w-48 truncate text-muted">{server.name}</span>
          {standingWord(server)}
          {server.status === "connected" && server.info && (
            <span className="truncate border-l pl-2">MCP {server.info.protocol}</span>
          )}
        </button>
      )}
      {server && <ProblemCount server={server.name} />}
      <div role="status" className="ml-auto flex max-w-1/2 shrink-0 items-center justify-end gap-1">
        <UnseenLoads />
        <UnseenRuns />
        {waiting > 0 && (
          <button
            type="button"
            onClick={() => runAction("question")}
            className="flex h-5 items-center gap-1.5 rounded bg-accent-soft px-2 font-medium whitespace-nowrap text-accent"
          >
            <MessageCircleQuestion size={13} aria-hidden />
            {formatCount(waiting, "question")} waiting
          </button>
        )}
      </div>
      {zoom !== 100 && (
        <Button
          variant="ghost"
          size="sm"
          icon={ZoomIn}
          title={actions.zoomReset.title}
          {...buttonProps("zoomReset")}
        >
          {zoom}%
        </Button>
      )}
      <Button variant="ghost" size="sm" icon={ArrowDownUp} aria-pressed={wire} {...buttonProps("toggleWire")}>
        Wire
      </Button>
      <Button variant="ghost" size="sm" icon={Search} {...buttonProps("palette")}>
        Go to
      </Button>
      <Menu items={themeItems}>
        <IconButton icon={themes.find(({ theme }) => theme === chosen)?.icon ?? Monitor} label="Theme" />
      </Menu>
      <IconButton icon={Keyboard} {...actionProps("help")} />
    </footer>
  );
}
