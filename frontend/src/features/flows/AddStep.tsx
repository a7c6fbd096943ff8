import { useState } from "react";
import { api, type Flow } from "@/api";
import { actions } from "@/state/actions";
import { canBeStep, localServer } from "@/state/flows";
import { kinds } from "@/state/kinds";
import { useLive } from "@/state/live";
import { useCatalogs } from "@/state/servers";
import { placeId } from "@/state/tabs";
import { Finder } from "@/widgets/finder/Finder";
import { addStep } from "./adding";

const catalogsOf = (peers: string[]) =>
  Promise.all(peers.map(async (peer) => [peer, await api.Catalog(peer)] as const));

/** A search over the local tools, the file's own servers and the saved ones. */
export function AddStep({ flow, onClose }: { flow: Flow; onClose: () => void }) {
  const saved = useCatalogs();
  const [others] = useState(() =>
    [...new Set([localServer, ...flow.steps.map((step) => step.peer)])].filter(
      (peer) => peer && !saved.has(peer),
    ),
  );
  const { data = [] } = useLive(catalogsOf, [others], { topic: "servers" });
  // The saved catalogs may come after the first render, and then have some of the others.
  const items = [...new Map([...data, ...saved])].flatMap(([server, { entries }]) =>
    entries.filter(canBeStep).map(({ kind, name, label }) => ({
      id: placeId({ kind, server, name }),
      text: `${label} ${name} ${server}`.toLowerCase(),
      icon: kinds[kind].icon,
      label,
      name,
      where: server === localServer && !saved.has(server) ? "Built in" : server,
      choose: () => void addStep(flow.path, { kind, server, name }),
    })),
  );
  return (
    <Finder
      title={actions.addStep.title}
      placeholder="Search for a tool, a resource, a template or a prompt to add"
      items={items}
      onClose={onClose}
    />
  );
}
