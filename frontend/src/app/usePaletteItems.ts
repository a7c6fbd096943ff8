import { ChevronRight, type LucideIcon } from "lucide-react";
import { useMemo } from "react";
import { actionIds, actions, runAction, useHandlers } from "@/state/actions";
import { kinds } from "@/state/kinds";
import { noteRecent } from "@/state/layout";
import { useCatalogs } from "@/state/servers";
import { composePlace, openTab, type Place, placeId, serverPlace } from "@/state/tabs";
import type { Rankable } from "./ranking";

export interface PaletteItem extends Rankable {
  icon: LucideIcon;
  label: string;
  name?: string;
  where?: string;
  keys?: string;
  choose: () => void;
}

function placeItem(place: Place, label: string): PaletteItem {
  return {
    id: placeId(place),
    text: `${label} ${place.name} ${place.server}`.toLowerCase(),
    icon: kinds[place.kind].icon,
    label,
    name: place.name,
    where: place.kind === "server" ? "Server" : place.server,
    choose: () => openTab(place, { focus: true }),
  };
}

/** Everything that the palette can reach: servers, the actions now possible, and every catalog. */
export function usePaletteItems(): PaletteItem[] {
  const catalogs = useCatalogs();
  const handlers = useHandlers();
  return useMemo(() => {
    const servers = [...catalogs.keys()].map((server) => placeItem(serverPlace(server), server));
    const composers = [...catalogs.keys()].map((server) =>
      placeItem(composePlace(server), kinds.compose.noun),
    );
    const listed = [...catalogs].flatMap(([server, { entries }]) =>
      entries.map(({ kind, name, label }) => placeItem({ kind, server, name }, label)),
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
    return [
      ...new Map([...servers, ...possible, ...listed, ...composers].map((item) => [item.id, item])).values(),
    ];
  }, [catalogs, handlers]);
}
