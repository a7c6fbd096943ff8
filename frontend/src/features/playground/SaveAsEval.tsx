import { ListChecks } from "lucide-react";
import { useStore } from "zustand";
import { api } from "@/api";
import { saveEval } from "@/state/saved";
import { Button, Menu, toastError } from "@/ui";
import type { Feed, Round } from "./feed";
import { sideName } from "./useSetup";

const mostOffered = 12;

/** Each side's answer to each prompt, but for those that were asked again. */
function answersIn(rounds: Round[]) {
  const kept = rounds.filter((_, at) => !rounds[at + 1]?.prompt.again);
  return kept.flatMap(({ prompt, turns }, at) => {
    const firsts = [0, 1].flatMap((side) => turns.find(({ turn }) => turn.side === side) ?? []);
    return firsts.map(({ id, turn }) => ({
      turnId: id,
      label: `Prompt ${at + 1}${firsts.length > 1 ? `, side ${sideName(turn.side)}` : ""}`,
      detail: prompt.prompt.slice(0, 120),
    }));
  });
}

/** Saves the chat's answer as an eval, and asks which if it has several. */
export function SaveAsEval({ id, feed, disabled }: { id: number; feed: Feed; disabled: boolean }) {
  const answers = answersIn(useStore(feed, ({ rounds }) => rounds) ?? []);
  const items = answers.slice(-mostOffered).map(({ turnId, ...item }) => ({
    ...item,
    onSelect: () => api.ChatEval(id, turnId, -1).then(saveEval, toastError),
  }));
  const button = (
    <Button
      variant="ghost"
      icon={ListChecks}
      disabled={disabled || items.length === 0}
      onClick={items.length === 1 ? items[0]?.onSelect : undefined}
    >
      Save as eval
    </Button>
  );
  return items.length > 1 ? <Menu items={items}>{button}</Menu> : button;
}
