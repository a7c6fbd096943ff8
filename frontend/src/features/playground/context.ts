import { createContext, type ReactNode, use } from "react";
import type { ChatCall } from "@/api";
import type { Feed } from "./feed";

/** What the parts of a transcript need of their chat. It does not change while the chat is shown. */
export interface ChatContext {
  id: number;
  feed: Feed;
  /** Draws a recorded call's result, with its app and its questions. */
  response: (call: ChatCall) => ReactNode;
  askAgain: () => void;
  showSettings: () => void;
  showExchange: (entryId: number) => void;
}

export const InChat = createContext<ChatContext | undefined>(undefined);

export function useInChat(): ChatContext {
  const chat = use(InChat);
  if (!chat) throw new Error("This belongs in a chat.");
  return chat;
}
