import { useEffect } from "react";
import { api, type Flow } from "@/api";
import { localServer, useFlow } from "@/state/flows";
import { setFollowed, useFollowing } from "@/state/following";
import { flowName } from "@/state/kinds";
import { type Tab, useTabs } from "@/state/tabs";
import { toast, toastError } from "@/ui";

/** Ends the following of a flow once an edit leaves it with a server whose saves would go unheard. */
export function FollowedFlows() {
  const followed = useFollowing(({ tabs }) => tabs);
  return useTabs(({ tabs }) => tabs)
    .filter(({ kind, id }) => kind === "flow" && followed[id])
    .map((tab) => <FollowedFlow key={tab.id} tab={tab} />);
}

function FollowedFlow({ tab }: { tab: Tab }) {
  const { data: flow } = useFlow(tab.name);
  useEffect(() => {
    // A file that is half written says nothing of its servers.
    if (flow?.problems.length === 0 && flow.steps.length > 0) checkServers(tab.id, flow).catch(toastError);
  }, [tab.id, flow]);
  return null;
}

async function checkServers(tabId: string, { path, steps }: Flow) {
  const watched = (await api.Watches()).filter(({ settings }) => settings.on).map(({ server }) => server);
  const known = useFollowing.getState().tabs[tabId]?.servers;
  if (!known) return;
  const servers = steps.map(({ peer }) => peer);
  const unwatched = servers.filter((server) => !watched.includes(server));
  const added = unwatched.find((server) => server !== localServer && !known.includes(server));
  if (!added && unwatched.length < servers.length) return setFollowed(tabId, { servers });
  setFollowed(tabId, undefined);
  toast(`Stopped following “${flowName(path)}”, since ${added ?? unwatched[0]} is not watched`);
}
