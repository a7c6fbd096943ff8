import { Activity, Play, Save, SquareTerminal } from "lucide-react";
import { actionProps, buttonProps, useAction } from "@/state/actions";
import { copyAsCommand, requestFor, useRunning } from "@/state/calls";
import { copyDescription } from "@/state/describe";
import { currentDraft } from "@/state/drafts";
import { useIcons } from "@/state/icons";
import { hasUri, kinds } from "@/state/kinds";
import { useLoad } from "@/state/load";
import { saveRequest } from "@/state/saved";
import type { Tab } from "@/state/tabs";
import { Badge, Button, IconButton, Pictogram, Visible } from "@/ui";
import { RunButton } from "@/widgets/run-button";
import { CompareButton } from "./CompareButton";
import { useRequest } from "./useRequest";

/** In a narrow header the names come first, but a warning stays. */
const hiddenWhenNarrow = (hint: string) =>
  hint === "destructive" ? undefined : hint === "read-only" ? "@max-xl:hidden" : "@max-2xl:hidden";

export function RequestHeader({ tab }: { tab: Tab }) {
  const { definition, loaded, initial } = useRequest(tab);
  const request = () => requestFor(tab, currentDraft(tab) || initial);
  const callable = loaded && !definition?.rejected;

  const running = useRunning(tab, request, callable);
  useAction("copyCommand", () => copyAsCommand(request()), loaded);
  useAction("saveRequest", () => saveRequest(request(), tab.callId), callable);
  const describable = tab.kind === "tool" && definition !== undefined;
  useAction("copyDescription", () => copyDescription(tab.server, tab.name), describable);
  const loadable = tab.kind === "tool" && callable && !running.pending;
  useAction(
    "loadTest",
    () => useLoad.setState({ offer: { tabId: tab.id, request: request(), definition } }),
    loadable,
  );

  const iconOf = useIcons();
  const label = definition?.label ?? tab.name;
  return (
    <header className="@container flex h-11 shrink-0 items-center gap-2 border-b px-4">
      <Pictogram picture={iconOf(tab)} size={20} />
      <Visible as="h1" title={label} className="truncate font-semibold text-lg" text={label} />
      {label !== tab.name && !hasUri(tab) && (
        <Visible
          title={tab.name}
          className="mono min-w-0 flex-[1_1_0] max-w-fit truncate pt-px text-faint"
          text={tab.name}
        />
      )}
      {definition?.hints.map((hint) => (
        <Badge
          key={hint}
          tone={hint === "destructive" ? "danger" : "neutral"}
          className={hiddenWhenNarrow(hint)}
        >
          {hint}
        </Badge>
      ))}
      {definition?.rejected && <Badge tone="danger">rejected</Badge>}
      <span className="ml-auto flex shrink-0 items-center gap-1">
        <CompareButton
          tab={tab}
          definition={definition}
          request={request}
          ready={callable && !running.pending}
        />
        {describable && (
          <Button variant="ghost" size="sm" className="@max-3xl:hidden" {...buttonProps("copyDescription")}>
            Copy description
          </Button>
        )}
        <IconButton icon={SquareTerminal} {...actionProps("copyCommand")} />
      </span>
      <IconButton icon={Save} className="-ml-1" disabled={!callable} {...actionProps("saveRequest")} />
      {tab.kind === "tool" && (
        <IconButton icon={Activity} className="-ml-1" disabled={!loadable} {...actionProps("loadTest")} />
      )}
      <RunButton verb={kinds[tab.kind].verb ?? ""} icon={Play} {...running} />
    </header>
  );
}
