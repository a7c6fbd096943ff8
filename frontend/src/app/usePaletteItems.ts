import { ChevronRight, Folder, Layers } from "lucide-react";
import { useMemo, useRef } from "react";
import { actionIds, actions, runAction, useHandlers } from "@/state/actions";
import { useFlowList } from "@/state/flows";
import { useIcons } from "@/state/icons";
import { kinds } from "@/state/kinds";
import { noteRecent } from "@/state/layout";
import { openProject, pickEnvironment, useProject, useRecentProjects } from "@/state/project";
import { useCatalogs } from "@/state/servers";
import { composePlace, flowPlace, openTab, type Place, placeId, serverPlace } from "@/state/tabs";
import type { FinderItem } from "@/widgets/finder/Finder";

function whereIs({ kind, server }: Place) {
  if (kind === "server") return "Server";
  // Its SKILL.md is often listed as a resource too, under the same name and URI.
  return kind === "skill" ? `Skill on ${server}` : server;
}

function placeItem(place: Place, label: string, picture?: FinderItem["picture"]): FinderItem {
  return {
    id: placeId(place),
    text: `${label} ${place.name} ${place.server}`.toLowerCase(),
    icon: kinds[place.kind].icon,
    picture,
    label,
    name: place.name,
    where: whereIs(place),
    choose: () => openTab(place, { focus: true }),
  };
}

/** The environments to switch to, and the recent projects. */
function useProjectItems(): FinderItem[] {
  const project = useProject();
  const recent = useRecentProjects();
  return useMemo(() => {
    const others = project?.environments.filter((name) => name !== project.environment) ?? [];
    const environments = others.map((name) => ({
      id: `environment ${name}`,
      text: `switch to ${name} environment`.toLowerCase(),
      icon: Layers,
      label: `Switch to ${name}`,
      where: "Environment",
      choose: () => pickEnvironment(name),
    }));
    const projects = recent.map(({ name, folder }) => ({
      id: `project ${folder}`,
      text: `open ${name} recent project`.toLowerCase(),
      icon: Folder,
      label: `Open ${name}`,
      name: folder,
      where: "Recent project",
      choose: () => openProject(folder),
    }));
    return [...environments, ...projects];
  }, [project, recent]);
}

/** Everything that the palette can reach: servers, the actions now possible, flows, and every catalog. */
export function usePaletteItems(): FinderItem[] {
  const catalogs = useCatalogs();
  const handlers = useHandlers();
  const files = useFlowList().data?.flows;
  const ofProjects = useProjectItems();
  // Through a ref, or every change of a server's status would build all the items again.
  const icons = useIcons();
  const iconOf = useRef(icons);
  iconOf.current = icons;
  return useMemo(() => {
    const withIcon = (place: Place, label: string) => placeItem(place, label, () => iconOf.current(place));
    const servers = [...catalogs.keys()].map((server) => withIcon(serverPlace(server), server));
    const composers = [...catalogs.keys()].map((server) =>
      placeItem(composePlace(server), kinds.compose.noun),
    );
    const listed = [...catalogs].flatMap(([server, { entries }]) =>
      entries.map(({ kind, name, label }) => withIcon({ kind, server, name }, label)),
    );
    const flows = (files ?? []).map(({ path, name }) => ({
      ...placeItem(flowPlace(path), name),
      text: `${name} flow`.toLowerCase(),
      name: "",
      where: kinds.flow.noun,
    }));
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
      ...new Map(
        [...servers, ...possible, ...ofProjects, ...flows, ...listed, ...composers].map((item) => [
          item.id,
          item,
        ]),
      ).values(),
    ];
  }, [catalogs, handlers, files, ofProjects]);
}
