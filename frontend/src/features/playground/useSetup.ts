import { useEffect, useMemo } from "react";
import type { ChatSetup, Model } from "@/api";
import { type ChatChoices, type ChatSide, chooseSetup, parseSetup } from "@/state/chats";
import { useDraft } from "@/state/drafts";
import { useModelRenames } from "@/state/models";
import { useServers } from "@/state/servers";
import type { Place } from "@/state/tabs";

export interface SetupProps {
  setup: ChatSetup;
  spareSide?: ChatSide;
  onChange: (changes: ChatChoices) => void;
}

export const sideName = (side: number) => (side === 0 ? "A" : "B");

/** What the next prompt is sent with: the user's choices, over the chat's last setup, over the obvious. */
export function useSetup(place: Place, last: ChatSetup | undefined, models: Model[]): SetupProps {
  const [draft] = useDraft(place, "meta");
  const { spareSide: spare, ...chosen } = useMemo(() => parseSetup(draft), [draft]);
  const servers = useServers();
  const setup: ChatSetup = {
    servers: servers.length === 1 ? servers.map(({ name }) => ({ server: name, without: [] })) : [],
    sides: [{ model: models[0]?.name ?? "", descriptions: [] }],
    system: "",
    limits: { turns: 0, tokens: 0, replyTokens: 0 },
    ...last,
    ...chosen,
  };
  // A chosen model is followed to its new name. No other ever stands in for it.
  const renames = useModelRenames();
  const isSaved = (name: string) => models.some((model) => model.name === name);
  const isRenamed = (side?: ChatSide) =>
    side && !isSaved(side.model) && isSaved(renames.get(side.model) ?? "");
  const followed = (side: ChatSide) =>
    isRenamed(side) ? { ...side, model: renames.get(side.model) ?? side.model } : side;
  const isBehind = draft !== undefined && [...setup.sides, spare].some(isRenamed);
  setup.sides = setup.sides.map(followed);
  const spareSide = spare && followed(spare);
  useEffect(() => {
    if (isBehind) chooseSetup(place, { sides: setup.sides, spareSide });
  });
  return { setup, spareSide, onChange: (changes) => chooseSetup(place, changes) };
}
