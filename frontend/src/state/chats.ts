import { api, type BusyChat, type ChatSetup, type Question } from "@/api";
import { currentDraft, loadDraft, setDraft } from "./drafts";
import { useLive } from "./live";
import { closeTabs, openTab, type Place, placeId } from "./tabs";

/** A chat's tab. Zero is the chat that has yet to begin. */
export const chatPlace = (id: number): Place => ({ kind: "chat", server: "", name: id ? String(id) : "" });
export const chatIdOf = ({ name }: Place) => Number(name);
export const openChat = (id: number) => openTab(chatPlace(id), { focus: true });

export const useChat = (id: number) => useLive(api.Chat, id ? [id] : null, { topic: "chats", delayMs: 300 });

export const useChats = (search: string, limit: number) =>
  useLive(api.Chats, [search, limit], { topic: "chats", delayMs: 100, keepPrevious: true });

const none: BusyChat[] = [];

export const useBusyChats = () => useLive(api.BusyChats, [], { topic: "chats" }).data ?? none;

/** Whether a chat cannot go on without the user: for an approval, or for the answer to a server's question. */
export const waitsForUser = (chat: BusyChat, questions: Question[]) =>
  chat.asks || questions.some(({ callId }) => chat.callIds.includes(callId));

export type ChatSide = ChatSetup["sides"][number];

export interface ChatChoices extends Partial<ChatSetup> {
  /** Side B, while Compare is off. */
  spareSide?: ChatSide;
}

/** What the user has chosen of a chat's setup. It is a part of its draft, since the system text may hold a secret. */
export function parseSetup(draft: string | undefined): ChatChoices {
  try {
    return { ...JSON.parse(draft || "{}") };
  } catch {
    return {};
  }
}

export function chooseSetup(place: Place, changes: ChatChoices) {
  setDraft(place, JSON.stringify({ ...parseSetup(currentDraft(place, "meta")), ...changes }), "meta");
}

/** Changes the models of the chat that has yet to begin. `unchosen` is the one that it shows while none is chosen. */
export async function changeNewChatModels(unchosen: string, change: (model: string) => string) {
  const place = chatPlace(0);
  await loadDraft(place);
  const { sides = [{ model: unchosen, descriptions: [] }] } = parseSetup(currentDraft(place, "meta"));
  chooseSetup(place, { sides: sides.map((side) => ({ ...side, model: change(side.model) })) });
}

/** Opens the chat that has yet to begin, with a server if one is given. */
export async function openPlayground(server?: string) {
  const place = chatPlace(0);
  await loadDraft(place);
  const { servers = [] } = parseSetup(currentDraft(place, "meta"));
  if (server && !servers.some((chosen) => chosen.server === server))
    chooseSetup(place, { servers: [{ server, without: [] }] });
  openChat(0);
}

export async function removeChat(id: number) {
  const place = chatPlace(id);
  await api.RemoveChat(id);
  closeTabs((tab) => tab.id === placeId(place));
  setDraft(place, "", "arguments");
  setDraft(place, "", "meta");
}
