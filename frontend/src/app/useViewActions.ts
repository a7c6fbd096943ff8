import { useLayoutEffect } from "react";
import { flushSync } from "react-dom";
import { runAction, useAction } from "@/state/actions";
import { openChat, openPlayground, useBusyChats } from "@/state/chats";
import { useLayout } from "@/state/layout";
import { goToQuestion, useQuestions } from "@/state/questions";
import { currentServer } from "@/state/servers";
import { closeTabs, stepTab, useActiveServerName, useFocusRequest, useTabs } from "@/state/tabs";
import { setZoom, stepZoom } from "@/state/zoom";
import { stepPane } from "./panes";

/** Carries out the actions that concern the window as a whole. */
export function useViewActions() {
  const { theme, sidebar, history, wire } = useLayout();
  const activeId = useTabs((state) => state.activeId);
  const open = useTabs(({ tabs }) => tabs.length);
  const [question] = useQuestions();
  const asking = useBusyChats().find(({ asks }) => asks);
  const server = useActiveServerName() ?? "";

  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);

  useAction("themeSystem", () => useLayout.setState({ theme: "system" }));
  useAction("themeLight", () => useLayout.setState({ theme: "light" }));
  useAction("themeDark", () => useLayout.setState({ theme: "dark" }));
  useAction("zoomIn", () => stepZoom(1));
  useAction("zoomOut", () => stepZoom(-1));
  useAction("zoomReset", () => setZoom(100));
  useAction("toggleSidebar", () => useLayout.setState({ sidebar: !sidebar }));
  useAction("toggleHistory", () => useLayout.setState({ history: !history }));
  useAction("toggleWire", () => useLayout.setState({ wire: !wire }));
  useAction("closeTab", () => changeTab(() => closeTabs((tab) => tab.id === activeId)), open > 0);
  useAction("closeOtherTabs", () => closeTabs((tab) => tab.id !== activeId), open > 1);
  useAction("nextTab", () => changeTab(() => stepTab(1)), open > 1);
  useAction("previousTab", () => changeTab(() => stepTab(-1)), open > 1);
  useAction("nextPane", () => stepPane(1));
  useAction("previousPane", () => stepPane(-1));
  useAction("question", () => question && goToQuestion(question), question !== undefined);
  useAction("question", () => asking && openChat(asking.id), asking !== undefined && !question);
  useAction("playground", () => openPlayground(currentServer(server)?.name));
  useAction("filter", revealFilter, !sidebar);
}

/** Someone who was working in a tab goes on in the first field of the next. */
function changeTab(change: () => void) {
  const inTab = document.activeElement?.matches("body, main, main *");
  change();
  useFocusRequest.setState({ tabId: inTab ? useTabs.getState().activeId : undefined });
}

// Once it is on screen, the sidebar takes the action over.
function revealFilter() {
  flushSync(() => useLayout.setState({ sidebar: true }));
  runAction("filter");
}
