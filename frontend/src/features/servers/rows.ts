import { Bookmark, FolderGit2, type LucideIcon } from "lucide-react";
import type { Catalog, CatalogEntry, ServerView } from "@/api";
import { kinds } from "@/state/kinds";
import type { Catalogs } from "@/state/servers";
import { type Place, placeId, serverPlace } from "@/state/tabs";

/** One line of the tree: a server, one kind of thing that it offers, or one such thing. */
export interface Row {
  id: string;
  level: 1 | 2 | 3;
  /** It stands above the project's servers, or above the saved ones. */
  isHeading?: boolean;
  label: string;
  server: string;
  /** What choosing it opens. A group opens nothing. */
  place?: Place;
  /** Undefined when it has no children. */
  expanded?: boolean;
  count?: number;
  /** For a group. */
  icon?: LucideIcon;
  entry?: CatalogEntry;
}

const groups = ["tool", "resource", "template", "prompt", "skill"] as const;

interface Leaf {
  row: Row;
  text: string;
}

// Built once for each catalog, so that a keystroke in the filter only compares strings.
const leavesByCatalog = new WeakMap<Catalog, Leaf[]>();

function leavesOf(server: string, catalog: Catalog | undefined): Leaf[] {
  if (!catalog) return [];
  const leaves =
    leavesByCatalog.get(catalog) ??
    catalog.entries.map((entry): Leaf => {
      const place = { kind: entry.kind, server, name: entry.name };
      return {
        row: { id: placeId(place), level: 3, label: entry.label, server, place, entry },
        text: `${entry.label} ${entry.name} ${server}`.toLowerCase(),
      };
    });
  leavesByCatalog.set(catalog, leaves);
  return leaves;
}

/** The visible rows. A filter keeps what has all of its words, and looks inside folded rows. */
export function treeRows(
  servers: Pick<ServerView, "name" | "project">[],
  catalogs: Catalogs,
  filter: string,
  folded: string[],
  project?: string,
): Row[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text: string) => words.every((word) => text.includes(word));
  const branch = (row: Row, children: Row[]): Row[] => {
    if (children.length === 0) return [row];
    const expanded = words.length > 0 || !folded.includes(row.id);
    return [{ ...row, expanded }, ...(expanded ? children : [])];
  };

  const rowsOf = (view: (typeof servers)[number]) => {
    const server = view.name;
    const found = leavesOf(server, catalogs.get(server)).filter((leaf) => matches(leaf.text));
    const children = groups.flatMap((kind) => {
      const label = `${kinds[kind].noun}s`;
      const rows = found.filter((leaf) => leaf.row.place?.kind === kind).map((leaf) => leaf.row);
      const id = JSON.stringify(["group", server, kind]);
      return rows.length > 0
        ? branch({ id, level: 2, label, server, count: rows.length, icon: kinds[kind].icon }, rows)
        : [];
    });
    if (children.length === 0 && !matches(server.toLowerCase())) return [];
    const place = serverPlace(server);
    return branch(
      { id: placeId(place), level: 1, label: view.project?.name ?? server, server, place },
      children,
    );
  };
  if (!project) return servers.flatMap(rowsOf);

  const section = (id: string, label: string, icon: LucideIcon, members: typeof servers) => {
    const rows = members.flatMap(rowsOf);
    return rows.length > 0 ? branch({ id, level: 1, isHeading: true, label, icon, server: "" }, rows) : [];
  };
  return [
    ...section(
      "project",
      `Project ${project}`,
      FolderGit2,
      servers.filter((view) => view.project),
    ),
    ...section(
      "saved",
      "Saved servers",
      Bookmark,
      servers.filter((view) => !view.project),
    ),
  ];
}

/** The row that a key leads to, or "toggle" to fold or unfold the current one. */
export function walk(rows: Row[], at: number, key: string): number | "toggle" | undefined {
  const row = rows[at];
  const within = (index: number) => Math.max(0, Math.min(rows.length - 1, index));
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20, End: Infinity, Home: -Infinity }[key];
  if (step) return within(at + step);
  if (!row) return undefined;
  if (key === "ArrowRight") return row.expanded === false ? "toggle" : row.expanded ? at + 1 : at;
  if (key === "ArrowLeft") {
    if (row.expanded) return "toggle";
    return row.level === 1 ? at : rows.findLastIndex((above, index) => index < at && above.level < row.level);
  }
  return undefined;
}
