import { Activity, Copy, Ellipsis, FlaskConical, Play, SquareTerminal } from "lucide-react";
import { type ActionId, actions, itemProps, runAction, useAction } from "@/state/actions";
import { copyAsCommand, requestFor, useRunning } from "@/state/calls";
import { copyDescription } from "@/state/describe";
import { currentDraft } from "@/state/drafts";
import { useIcons } from "@/state/icons";
import { hasUri, kinds } from "@/state/kinds";
import { useLoad } from "@/state/load";
import { saveRequest } from "@/state/saved";
import type { Tab } from "@/state/tabs";
import { Badge, Button, IconButton, Menu, Pictogram, Tooltip, Visible } from "@/ui";
import { RunButton } from "@/widgets/run-button";
import { CompareButton } from "./CompareButton";
import { useRequest } from "./useRequest";

/** In a narrow header the names come first, but a warning stays. */
const hiddenWhenNarrow = (hint: string) =>
  hint === "destructive" ? undefined : hint === "read-only" ? "@max-xl:hidden" : "@max-2xl:hidden";

/** In the narrowest header the menu has these too. */
const wordsOnly = "@max-md:hidden @max-2xl:px-1.5 @max-2xl:[&_svg]:hidden";

const item = (id: ActionId) => ({ ...itemProps(id), onSelect: () => runAction(id) });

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

  const more = [
    { ...item("copyCommand"), icon: SquareTerminal, disabled: !loaded },
    ...(describable ? [{ ...item("copyDescription"), icon: Copy }] : []),
    { ...item("saveRequest"), icon: FlaskConical, disabled: !callable, divided: true },
    ...(tab.kind === "tool" ? [{ ...item("loadTest"), icon: Activity, disabled: !loadable }] : []),
  ];

  const iconOf = useIcons();
  const label = definition?.label ?? tab.name;
  return (
    <header className="@container flex h-11 shrink-0 items-center gap-2 border-b px-4">
      <Pictogram picture={iconOf(tab)} size={20} />
      <div className="flex min-w-0 @max-2xl:flex-col @2xl:items-center @2xl:gap-2">
        <Visible
          as="h1"
          title={label}
          className="truncate font-semibold text-lg @max-2xl:leading-5"
          text={label}
        />
        {label !== tab.name && !hasUri(tab) && (
          <Visible
            title={tab.name}
            className="mono min-w-0 truncate text-faint @max-2xl:leading-4 @2xl:shrink-[99] @2xl:pt-px"
            text={tab.name}
          />
        )}
      </div>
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
      <span className="ml-auto flex shrink-0 items-center @2xl:gap-1">
        <CompareButton
          tab={tab}
          definition={definition}
          request={request}
          ready={callable && !running.pending}
        />
        <Tooltip label="Keep this call in a flow, which runs as a test" keys={actions.saveRequest.keys}>
          <Button
            variant="ghost"
            size="sm"
            icon={FlaskConical}
            className={wordsOnly}
            disabled={!callable}
            onClick={() => runAction("saveRequest")}
          >
            Save as test
          </Button>
        </Tooltip>
        {tab.kind === "tool" && (
          <Tooltip label="Make this call many times, and see how long it takes">
            <Button
              variant="ghost"
              size="sm"
              icon={Activity}
              className={wordsOnly}
              disabled={!loadable}
              onClick={() => runAction("loadTest")}
            >
              Load test
            </Button>
          </Tooltip>
        )}
        <Menu items={more}>
          <IconButton icon={Ellipsis} label="Call menu" />
        </Menu>
      </span>
      <RunButton verb={kinds[tab.kind].verb ?? ""} icon={Play} {...running} />
    </header>
  );
}
