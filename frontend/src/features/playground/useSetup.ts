import { useMemo } from "react";
import type { ChatSetup, Model } from "@/api";
import { chooseSetup, parseSetup } from "@/state/chats";
import { useDraft } from "@/state/drafts";
import { useServers } from "@/state/servers";
import type { Place } from "@/state/tabs";

export interface SetupProps {
  setup: ChatSetup;
  onChange: (changes: Partial<ChatSetup>) => void;
}

export const sideName = (side: number) => (side === 0 ? "A" : "B");

/** What the next prompt is sent with: the user's choices, over the chat's last setup, over the obvious. */
export function useSetup(place: Place, last: ChatSetup | undefined, models: Model[]): SetupProps {
  const [draft] = useDraft(place, "meta");
  const chosen = useMemo(() => parseSetup(draft), [draft]);
  const servers = useServers();
  const setup: ChatSetup = {
    servers: servers.length === 1 ? servers.map(({ name }) => ({ server: name, without: [] })) : [],
    sides: [{ model: "", descriptions: [] }],
    system: "",
    limits: { turns: 0, tokens: 0, replyTokens: 0 },
    ...last,
    ...chosen,
  };
  // A chat that has begun is never sent on to another model unasked.
  if (!last) {
    const known = (name: string) => (models.find((model) => model.name === name) ?? models[0])?.name ?? "";
    setup.sides = setup.sides.map((side) => ({ ...side, model: known(side.model) }));
  }
  return { setup, onChange: (changes) => chooseSetup(place, changes) };
}
