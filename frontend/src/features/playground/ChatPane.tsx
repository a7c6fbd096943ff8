import { MessagesSquare, Plus, Repeat2, RotateCw } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { useStore } from "zustand";
import { api, isNotFound, type Model } from "@/api";
import { useAction } from "@/state/actions";
import { chatIdOf, openPlayground, useChat } from "@/state/chats";
import { useDraft } from "@/state/drafts";
import { useModels } from "@/state/models";
import { refreshServers, useHasServers } from "@/state/servers";
import type { Tab } from "@/state/tabs";
import { Badge, Button, EmptyState, errorMessage, Tooltip, toastError, useStable, Visible } from "@/ui";
import { type ChatContext, InChat } from "./context";
import { ExchangeDialog } from "./ExchangeDialog";
import { joinedLate, useFeed } from "./feed";
import { PromptBox } from "./PromptBox";
import { SaveAsEval } from "./SaveAsEval";
import { SettingsDialog } from "./SettingsDialog";
import { SetupBar } from "./SetupBar";
import { askAgain, send } from "./sending";
import { ToolsDialog } from "./ToolsDialog";
import { Transcript } from "./Transcript";
import { useFollow } from "./useFollow";
import { type SetupProps, useSetup } from "./useSetup";

interface ChatPaneProps {
  tab: Tab;
  /** Must keep its identity. */
  response: ChatContext["response"];
  /** Stands in for a new chat while there is no model. */
  firstModel: ReactNode;
  /** For below the header, about one of the chat's servers. */
  notice: (server: string) => ReactNode;
  /** For above the prompt. */
  draftNotice: ReactNode;
}

export function ChatPane(props: ChatPaneProps) {
  const models = useModels();
  if (!models) return null;
  return models.length === 0 && !props.tab.name ? props.firstModel : <Chat {...props} models={models} />;
}

function Chat({ tab, response, notice, draftNotice, models }: ChatPaneProps & { models: Model[] }) {
  const { data: chat, error } = useChat(chatIdOf(tab));
  // What is typed in the tab of a chat that is gone begins a new one.
  const isGone = isNotFound(error);
  const id = isGone ? 0 : chatIdOf(tab);
  const feed = useFeed(chatIdOf(tab), chat?.updatedAt);
  const running = useStore(feed, ({ live }) => live?.running ?? false);
  const problem = useStore(feed, ({ live, error }) => live?.problem || (!isGone && error?.message));
  const choices = useSetup(tab, chat?.setup, models);
  const { setup } = choices;
  const isUneven = useStore(feed, ({ rounds }) => setup.sides.length > 1 && joinedLate(rounds));
  const [dialog, setDialog] = useState<"tools" | "settings" | { exchange: number }>();
  const closeDialog = () => setDialog(undefined);

  const [refusal, setRefusal] = useState("");
  const refuse = (reason: unknown) => setRefusal(errorMessage(reason));
  const isStarting = useRef(false);
  const [setupDraft] = useDraft(tab, "meta");
  const ready = !running && setupDraft !== undefined && (id === 0 || chat !== undefined);
  const begin = async (work: () => Promise<unknown>) => {
    if (!ready || isStarting.current) return;
    isStarting.current = true;
    setRefusal("");
    await work().catch(refuse);
    isStarting.current = false;
  };
  const again = useStable(() => void begin(() => askAgain(id, setup)));
  const follow = useFollow(id, setup, refuse);
  useAction("askAgain", again, ready && id !== 0);
  useAction("cancel", () => api.StopChat(id).catch(toastError), running);

  const context = useMemo<ChatContext>(
    () => ({
      id,
      feed,
      response,
      askAgain: again,
      showSettings: () => setDialog("settings"),
      showExchange: (exchange) => setDialog({ exchange }),
    }),
    [id, feed, response, again],
  );

  return (
    <section aria-label="Chat" className="flex min-h-0 flex-1 flex-col">
      <header className="@container flex h-11 shrink-0 items-center gap-1 border-b px-4 @max-xl:[&_button]:px-1.5 @max-xl:[&_button>svg:first-child]:hidden">
        <Visible
          as="h1"
          className="min-w-0 flex-1 truncate font-semibold text-lg"
          title={chat?.title}
          text={chat?.title ?? (id ? "" : "New chat")}
        />
        {id < 0 && (
          <Badge tone="warn" title="Recording is off for one of its servers, so it ends when Patchbay quits.">
            Not kept
          </Badge>
        )}
        {id !== 0 && (
          <>
            <SaveAsEval id={id} feed={feed} disabled={running} />
            <Tooltip label="Ask the last prompt afresh. The earlier answer stays">
              <Button variant="ghost" icon={RotateCw} disabled={!ready} onClick={again}>
                Ask again
              </Button>
            </Tooltip>
            {follow.possible && (
              <Tooltip label="Ask again when a server's files change, while this chat is on screen">
                <Button variant="ghost" icon={Repeat2} aria-pressed={follow.on} onClick={follow.toggle}>
                  Follow
                </Button>
              </Tooltip>
            )}
            <Button variant="ghost" icon={Plus} onClick={() => openPlayground()}>
              New chat
            </Button>
          </>
        )}
      </header>
      {setup.servers.map(({ server }) => notice(server))}
      {id === 0 ? (
        <Invitation {...choices} isGone={isGone} onTools={() => setDialog("tools")} />
      ) : (
        <InChat value={context}>
          <Transcript />
        </InChat>
      )}
      {isUneven && (
        <p role="note" className="shrink-0 border-t bg-panel px-4 py-1 text-muted text-sm">
          B joined late: it sees the earlier prompts, but not A's answers. A new chat compares them evenly.
        </p>
      )}
      {draftNotice}
      <PromptBox
        tab={tab}
        ready={ready}
        running={running}
        refusal={refusal || problem || ""}
        onSend={() => begin(() => send(tab, id, setup))}
      >
        <SetupBar {...choices} models={models} onOpen={setDialog} />
      </PromptBox>
      {dialog === "tools" && <ToolsDialog {...choices} onClose={closeDialog} />}
      {dialog === "settings" && <SettingsDialog {...choices} onClose={closeDialog} />}
      {typeof dialog === "object" && (
        <ExchangeDialog chatId={id} entryId={dialog.exchange} onClose={closeDialog} />
      )}
    </section>
  );
}

function Invitation({
  setup,
  onChange,
  isGone,
  onTools,
}: SetupProps & { isGone: boolean; onTools: () => void }) {
  const hasServers = useHasServers();
  const names = setup.servers.map(({ server }) => server);
  if (isGone)
    return (
      <EmptyState icon={MessagesSquare}>
        This chat is gone: it was deleted, or was not kept. A prompt begins a new one.
      </EmptyState>
    );
  if (names.length > 0) {
    return (
      <EmptyState icon={MessagesSquare}>
        Ask for something that {names.join(" and ")} can do. A tool that is not read-only waits for your
        approval. Save as eval then turns an answer into a test.
      </EmptyState>
    );
  }
  const addDemo = async () => {
    const server = await api.AddDemo();
    await refreshServers();
    onChange({ servers: [{ server, without: [] }] });
  };
  const action = (
    <div className="flex gap-2">
      {hasServers && <Button onClick={onTools}>Choose servers</Button>}
      <Button onClick={() => addDemo().catch(toastError)}>Use the demo server</Button>
    </div>
  );
  return (
    <EmptyState icon={MessagesSquare} action={action}>
      The model has no tools yet. Give it a server.
    </EmptyState>
  );
}
