import { ChevronRight, type LucideIcon, Server, Wrench } from "lucide-react";
import { useMemo } from "react";
import { actionIds, actions, runAction, useHandlers } from "@/state/actions";
import { noteRecent } from "@/state/layout";
import { useCatalogs } from "@/state/servers";
import { openTab, type Place, placeId, serverPlace, toolPlace } from "@/state/tabs";
import type { Rankable } from "./ranking";

export interface PaletteItem extends Rankable {
  icon: LucideIcon;
  label: string;
  name?: string;
  where?: string;
  keys?: string;
  choose: () => void;
}

function placeItem(place: Place, icon: LucideIcon, label: string): PaletteItem {
  return {
    id: placeId(place),
    text: `${label} ${place.name} ${place.server}`.toLowerCase(),
    icon,
    label,
    name: place.name,
    where: place.name ? place.server : "Server",
    choose: () => openTab(place, { focus: true }),
  };
}

/** Everything that the palette can reach: servers, the actions now possible, and every catalog. */
export function usePaletteItems(): PaletteItem[] {
  const catalogs = useCatalogs();
  const handlers = useHandlers();
  return useMemo(() => {
    const servers = [...catalogs.keys()].map((server) => placeItem(serverPlace(server), Server, server));
    const tools = [...catalogs].flatMap(([server, { entries }]) =>
      entries.map(({ name, label }) => placeItem(toolPlace(server, name), Wrench, label)),
    );
    const possible = actionIds
      .filter((id) => id !== "palette" && handlers[id]?.length)
      .map((id) => ({
        id,
        text: actions[id].title.toLowerCase(),
        icon: ChevronRight,
        label: actions[id].title,
        keys: actions[id].keys,
        choose: () => {
          noteRecent(id);
          runAction(id);
        },
      }));
    // A server may list one name twice.
    return [...new Map([...servers, ...possible, ...tools].map((item) => [item.id, item])).values()];
  }, [catalogs, handlers]);
}
