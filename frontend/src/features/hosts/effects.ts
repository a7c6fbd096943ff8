import { CircleSlash, CircleX, EyeOff, PenLine, Scissors } from "lucide-react";
import type { Host, HostColumn } from "@/api";
import { formatCount } from "@/ui";

export const effects = {
  refuses: { word: "Refuses", phrase: "Refuses the request", icon: CircleX, tone: "danger" },
  hides: { word: "Hides all", phrase: "Hides every tool", icon: EyeOff, tone: "danger" },
  drops: { word: "Drops", phrase: "Drops the tool", icon: CircleSlash, tone: "danger" },
  cuts: { word: "Cuts", phrase: "Cuts it short", icon: Scissors, tone: "warn" },
  alters: { word: "Alters", phrase: "Alters the definition", icon: PenLine, tone: "warn" },
} as const;

/** What a host does with a server's tools, in a sentence. */
export function summaryOf(
  host: Host,
  { refusesList, refused, hiddenBy, dropped, cut, altered }: HostColumn,
): string {
  if (host.rules === 0) return "No rule is known.";
  const counts = {
    "refuses the request because of": refused,
    "hides every tool because of": hiddenBy,
    drops: dropped,
    cuts: cut,
    alters: altered,
  };
  const clauses = Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([verb, count]) => `${verb} ${formatCount(count, "tool")}`);
  if (refusesList) clauses.unshift("refuses the list as a whole");
  const text = clauses.join("; ") || "takes every tool, by the known rules";
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}
