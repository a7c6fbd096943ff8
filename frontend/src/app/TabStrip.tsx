import { MessageCircleQuestion, PanelLeft, PanelRight, X } from "lucide-react";
import { memo, useEffect, useRef, useState } from "react";
import { actionProps, actions, itemProps } from "@/state/actions";
import { chatIdOf, useBusyChats, useChat, waitsForUser } from "@/state/chats";
import { kinds, labelOf } from "@/state/kinds";
import { useQuestions } from "@/state/questions";
import { useCatalogs } from "@/state/servers";
import { closeTabs, isServerView, keepTab, openTab, type Tab, useTabs } from "@/state/tabs";
import { ContextMenu, cx, IconButton, Visible } from "@/ui";

export function TabStrip() {
  const { tabs, activeId } = useTabs();
  const catalogs = useCatalogs();
  const [isScrolled, setScrolled] = useState(false);
  const questions = useQuestions();
  const severalServers = new Set(tabs.map((tab) => tab.server).filter(Boolean)).size > 1;
  const waiting = useBusyChats().filter((chat) => waitsForUser(chat, questions));
  const asks = (tab: Tab) =>
    (tab.kind === "chat" && waiting.some(({ id }) => id === chatIdOf(tab))) ||
    questions.some(({ server, callId }) =>
      callId ? callId === tab.callId : isServerView(tab) && server === tab.server,
    );

  return (
    <div className="flex h-9 shrink-0 items-center gap-1.5 bg-panel px-1.5 shadow-[inset_0_-1px_var(--color-line)]">
      <IconButton icon={PanelLeft} {...actionProps("toggleSidebar")} />
      <nav
        aria-label="Open tabs"
        onWheel={(event) => event.currentTarget.scrollBy(event.deltaY, 0)}
        onScroll={(event) => setScrolled(event.currentTarget.scrollLeft > 0)}
        className={cx(
          "flex h-full min-w-0 flex-1 overflow-x-auto [scrollbar-width:none]",
          // With no scroll bar, the fade is what says that there are more tabs.
          isScrolled && "mask-l-from-[calc(100%-2rem)]",
        )}
      >
        {tabs.map((tab) => (
          <TabButton
            key={tab.id}
            tab={tab}
            label={isServerView(tab) ? tab.server : labelOf(tab, catalogs.get(tab.server))}
            showServer={severalServers && !isServerView(tab) && !kinds[tab.kind].hidesServer}
            active={tab.id === activeId}
            asks={asks(tab)}
          />
        ))}
      </nav>
      <IconButton icon={PanelRight} {...actionProps("toggleHistory")} />
    </div>
  );
}

interface TabButtonProps {
  tab: Tab;
  label: string;
  showServer: boolean;
  active: boolean;
  asks: boolean;
}

const TabButton = memo(function TabButton({
  tab,
  label: plainLabel,
  showServer,
  active,
  asks,
}: TabButtonProps) {
  const chat = useChat(tab.kind === "chat" ? chatIdOf(tab) : 0).data;
  const label = chat?.title ?? plainLabel;
  const ref = useRef<HTMLDivElement>(null);
  // Also when the strip narrows, which would leave the active tab out of sight.
  useEffect(() => {
    const strip = ref.current?.parentElement;
    if (!active || !strip) return;
    const sizes = new ResizeObserver(() =>
      ref.current?.scrollIntoView({ block: "nearest", inline: "nearest" }),
    );
    sizes.observe(strip);
    return () => sizes.disconnect();
  }, [active]);
  const { icon: Icon } = kinds[isServerView(tab) ? "server" : tab.kind];
  const close = () => closeTabs((other) => other.id === tab.id);
  const menu = [
    { ...itemProps("closeTab"), onSelect: close },
    { label: actions.closeOtherTabs.title, onSelect: () => closeTabs((other) => other.id !== tab.id) },
  ];

  return (
    <ContextMenu items={menu}>
      <div
        ref={ref}
        className={cx(
          "group flex max-w-56 shrink-0 scroll-ml-8 items-center border-x pr-1.5",
          active ? "bg-canvas text-ink" : "border-transparent text-faint hover:text-ink",
        )}
      >
        <button
          type="button"
          aria-current={active ? "page" : undefined}
          title={
            isServerView(tab)
              ? tab.server
              : [chat?.title || tab.name || label, tab.server].filter(Boolean).join(" on ")
          }
          onClick={() => openTab(tab)}
          onDoubleClick={() => keepTab(tab.id)}
          onAuxClick={(event) => event.button === 1 && close()}
          className="flex h-full min-w-0 flex-1 items-center gap-1.5 pr-1 pl-3 -outline-offset-2"
        >
          {asks && (
            <MessageCircleQuestion
              size={14}
              role="img"
              aria-label="Has a question"
              className="shrink-0 text-accent"
            />
          )}
          {tab.kind !== "tool" && <Icon size={13} aria-hidden className="shrink-0 text-faint" />}
          <Visible className="truncate" text={label} />
          {showServer && (
            <span className="max-w-20 shrink-[4] truncate text-faint text-xs">{tab.server}</span>
          )}
        </button>
        <button
          type="button"
          aria-label={`Close ${label}`}
          onClick={close}
          className={cx(
            "flex size-5 shrink-0 items-center justify-center rounded text-faint hover:bg-selected hover:text-ink",
            !active && "opacity-0 focus-visible:opacity-100 group-hover:opacity-100",
          )}
        >
          <X size={12} aria-hidden />
        </button>
      </div>
    </ContextMenu>
  );
});
