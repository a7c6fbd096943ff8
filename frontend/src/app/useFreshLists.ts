import { useEffect } from "react";
import { api } from "@/api";
import type { Tab } from "@/state/tabs";

/** Turning to a tab, or back to the window, is a use of the lists that the tab shows. No timer is. */
export function useFreshLists(tab: Tab | undefined) {
  const { server = "", kind = "", name = "" } = tab ?? {};
  useEffect(() => {
    if (!server || kind === "compose") return;
    // A tab with no name is about the whole server. A failure is in the wire log.
    const freshen = () => void api.Freshen(server, name ? kind : "").catch(() => {});
    freshen();
    window.addEventListener("focus", freshen);
    return () => window.removeEventListener("focus", freshen);
  }, [server, kind, name]);
}
