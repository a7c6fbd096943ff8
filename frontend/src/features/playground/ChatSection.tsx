import { ChevronRight, MessageCircleQuestion, MessagesSquare, Plus, Search, Trash2 } from "lucide-react";
import { useState } from "react";
import type { BusyChat, ChatRow } from "@/api";
import { runAction } from "@/state/actions";
import { chatPlace, openChat, removeChat, useBusyChats, useChats, waitsForUser } from "@/state/chats";
import { useLayout } from "@/state/layout";
import { useQuestions } from "@/state/questions";
import { placeId, useTabs } from "@/state/tabs";
import {
  Button,
  cx,
  Dialog,
  DialogFooter,
  formatDay,
  formatTime,
  IconButton,
  Input,
  OutcomeIcon,
  onEscape,
  useSubmit,
  Visible,
} from "@/ui";

const page = 50;

/** The playground in the sidebar, with its chats. */
export function ChatSection() {
  const [search, setSearch] = useState<string>();
  const [limit, setLimit] = useState(page);
  const [doomed, setDoomed] = useState<ChatRow>();
  const { data: chats = [], error } = useChats(search ?? "", limit);
  const busy = useBusyChats();
  const isSearching = search !== undefined;
  const open = useLayout((layout) => layout.chats) || isSearching;
  const fold = () => {
    setSearch(undefined);
    useLayout.setState({ chats: !open });
  };
  return (
    <section aria-label="Chats" className="flex max-h-[30%] shrink-0 select-none flex-col border-t">
      <div className="flex h-9 shrink-0 items-center gap-0.5 px-1.5">
        <button
          type="button"
          aria-expanded={open}
          onClick={fold}
          className="flex h-6 min-w-0 flex-1 items-center gap-1 rounded-md px-2 font-medium"
        >
          Chats
          <ChevronRight size={13} aria-hidden className={cx("shrink-0 text-faint", open && "rotate-90")} />
        </button>
        {(chats.length > 0 || isSearching) && (
          <IconButton
            icon={Search}
            label="Search chats"
            aria-pressed={isSearching}
            onClick={() => setSearch(isSearching ? undefined : "")}
          />
        )}
        <Button
          variant="ghost"
          size="sm"
          icon={Plus}
          className="px-1.5!"
          onClick={() => runAction("playground")}
        >
          Start a chat
        </Button>
      </div>
      {open && !isSearching && !error && chats.length === 0 && (
        <p className="px-3.5 pb-2.5 text-faint text-sm short:hidden">
          See how a model uses your tools, and save the chat as an eval.
        </p>
      )}
      {isSearching && (
        <div className="px-2 pb-1.5">
          <Input
            autoFocus
            aria-label="Words in a chat"
            placeholder="Prompts, answers, tools"
            value={search}
            onChange={setSearch}
            onKeyDown={onEscape(() => setSearch(undefined))}
          />
        </div>
      )}
      {(error || (search && chats.length === 0)) && (
        <p className="px-3.5 pb-3 text-faint text-sm wrap-anywhere">
          {error?.message ?? "No chat has those words."}
        </p>
      )}
      {open && chats.length > 0 && (
        <ul className="relative overflow-y-auto px-1.5 pb-1.5">
          {chats.map((chat) => (
            <Row
              key={chat.id}
              chat={chat}
              busy={busy.find(({ id }) => id === chat.id)}
              onDelete={setDoomed}
            />
          ))}
          {chats.length === limit && (
            <li>
              <Button variant="ghost" size="sm" onClick={() => setLimit(limit + page)}>
                Show older chats
              </Button>
            </li>
          )}
        </ul>
      )}
      {doomed && <DeleteDialog chat={doomed} onClose={() => setDoomed(undefined)} />}
    </section>
  );
}

function Row({
  chat,
  busy,
  onDelete,
}: {
  chat: ChatRow;
  busy?: BusyChat;
  onDelete: (chat: ChatRow) => void;
}) {
  const { id, title, updatedAt } = chat;
  const active = useTabs(({ activeId }) => activeId === placeId(chatPlace(id)));
  const questions = useQuestions();
  return (
    <li className={cx("group flex rounded-md", active ? "bg-selected" : "text-muted hover:bg-hover")}>
      <button
        type="button"
        title={`${title}\n${formatDay(updatedAt)} ${formatTime(updatedAt)}`}
        aria-current={active ? "page" : undefined}
        onClick={() => openChat(id)}
        className="flex h-6.5 min-w-0 flex-1 items-center gap-2 rounded-md px-2 text-left"
      >
        <MessagesSquare size={12} aria-hidden className="shrink-0 text-faint" />
        <Visible className="flex-1 truncate" text={title} />
        {id < 0 && <span className="shrink-0 text-faint text-xs">not kept</span>}
        {busy && waitsForUser(busy, questions) ? (
          <MessageCircleQuestion
            size={14}
            role="img"
            aria-label="Waits for you"
            className="shrink-0 text-accent"
          />
        ) : (
          busy && <OutcomeIcon outcome="running" />
        )}
      </button>
      <button
        type="button"
        aria-label={`Delete ${title}`}
        onClick={() => onDelete(chat)}
        className="flex w-6 shrink-0 items-center justify-center rounded-md text-faint opacity-0 hover:text-danger focus-visible:opacity-100 group-hover:opacity-100"
      >
        <Trash2 size={12} aria-hidden />
      </button>
    </li>
  );
}

function DeleteDialog({ chat, onClose }: { chat: ChatRow; onClose: () => void }) {
  const { submit, busy, refusal } = useSubmit(() => removeChat(chat.id).then(onClose));
  return (
    <Dialog title="Delete this chat?" onClose={onClose}>
      <div className="flex flex-col gap-1 px-5 pb-4">
        <Visible as="p" className="wrap-anywhere" text={chat.title} />
        <p className="text-muted">This cannot be undone. Its calls stay in the history.</p>
      </div>
      <DialogFooter refusal={refusal}>
        <Button onClick={onClose}>Keep</Button>
        <Button variant="primary" disabled={busy} onClick={submit}>
          Delete
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
