import { useEffect, useRef, useState } from "react";
import { api, type ChatSetup } from "@/api";
import { useAction } from "@/state/actions";
import { useLive } from "@/state/live";
import { carryReplies } from "@/state/replies";
import { onServerChange, refreshServers } from "@/state/servers";
import { onRestart, switchWatch } from "@/state/watch";
import { toastError, useStable } from "@/ui";

/** Asks a chat's last prompt again after each save that Watch sees. It ends when the chat leaves the screen. */
export function useFollow(id: number, setup: ChatSetup, onRefusal: (error: unknown) => void) {
  const [wanted, setWanted] = useState(false);
  const servers = setup.servers.map(({ server }) => server);
  const watches = useLive(api.Watches, [], { topic: "servers" }).data ?? [];
  const watchable = watches.filter(({ server }) => servers.includes(server));
  const on = wanted && watchable.some(({ settings }) => settings.on);
  const possible = id !== 0 && watchable.length > 0;

  const toggle = async () => {
    setWanted(!on);
    if (!on) for (const { server } of watchable) await switchWatch(server, true).catch(toastError);
  };
  useAction("follow", toggle, possible);

  const isOurs = useStable((server: string) => servers.includes(server));
  const refuse = useStable(onRefusal);
  // Not by way of a dialog, which would take keys that were meant for an editor.
  const ask = useStable(() => api.StartChat({ chatId: id, setup, text: "", again: true }));
  const turn = useRef<Promise<unknown>>(Promise.resolve());
  useEffect(() => {
    if (!on) return;
    let latest = 0;
    const again = async (mine: number) => {
      // The restart may be heard of before the edit that has pointed the server elsewhere.
      await refreshServers();
      if (mine === latest) await api.StopChat(id);
      if (mine === latest) await ask();
    };
    const stops = [
      carryReplies(isOurs),
      onRestart(({ server }) => {
        if (!isOurs(server)) return;
        const mine = ++latest;
        turn.current = turn.current.then(() => again(mine)).catch(refuse);
      }),
      onServerChange((server) => {
        if (!isOurs(server)) return;
        latest++;
        setWanted(false);
      }),
    ];
    return () => {
      latest++;
      for (const stop of stops) stop();
      setWanted(false);
    };
  }, [on, id, isOurs, ask, refuse]);

  return { on, possible, toggle };
}
