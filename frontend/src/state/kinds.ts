import {
  BookOpen,
  Braces,
  Bug,
  FileCode,
  FileText,
  FlaskConical,
  Gauge,
  GitCompareArrows,
  Grid3x3,
  ListChecks,
  type LucideIcon,
  MessageSquareText,
  MessagesSquare,
  PenLine,
  Server,
  Workflow,
  Wrench,
} from "lucide-react";
import type { CallSummary, Catalog } from "@/api";
import { composePlace, type Place } from "./tabs";

interface Kind {
  noun: string;
  icon: LucideIcon;
  /** What its tab calls, and the word on the button that does. */
  method?: string;
  verb?: string;
  /** What its draft holds besides arguments and _meta. */
  drafts?: ("asTask" | "method")[];
  /** What it calls is named by a URI. */
  hasUri?: boolean;
  /** Its tab need not say which server it is on. */
  hidesServer?: boolean;
}

const table = {
  server: { noun: "Server", icon: Server },
  compose: { noun: "Compose", icon: PenLine, drafts: ["method"] },
  types: { noun: "Types", icon: Braces },
  problems: { noun: "Problems", icon: ListChecks },
  bugs: { noun: "Bugs", icon: Bug },
  changes: { noun: "Changes", icon: GitCompareArrows },
  hosts: { noun: "Hosts", icon: Grid3x3 },
  cost: { noun: "Token cost", icon: Gauge },
  flow: { noun: "Flow", icon: Workflow, hidesServer: true },
  tests: { noun: "Tests", icon: FlaskConical, hidesServer: true },
  chat: { noun: "Playground", icon: MessagesSquare, hidesServer: true },
  tool: { noun: "Tool", icon: Wrench, method: "tools/call", verb: "Run", drafts: ["asTask"] },
  resource: { noun: "Resource", icon: FileText, method: "resources/read", verb: "Read", hasUri: true },
  template: { noun: "Template", icon: FileCode, method: "resources/read", verb: "Read", hasUri: true },
  prompt: { noun: "Prompt", icon: MessageSquareText, method: "prompts/get", verb: "Get" },
  skill: { noun: "Skill", icon: BookOpen },
} satisfies Record<string, Kind>;

export type TabKind = keyof typeof table;

/** Every kind of tab. Only `app` may import features, so the compiler has it give each of these a view. */
export const kinds: Record<TabKind, Kind> = table;

export const hasUri = ({ kind }: Place) => kinds[kind].hasUri === true;
export const methodOf = ({ kind }: Pick<Place, "kind">) => kinds[kind].method ?? "";

/** The tab that makes such a call. */
export function placeOfCall({
  server,
  method,
  name,
}: Pick<CallSummary, "server" | "method" | "name">): Place {
  if (!name) return composePlace(server);
  if (method === kinds.tool.method) return { kind: "tool", server, name };
  if (method === kinds.prompt.method) return { kind: "prompt", server, name };
  return { kind: name.includes("{") ? "template" : "resource", server, name };
}

export const flowName = (path: string) => path.replace(/^.*[\\/]|\.flow\.yaml$/g, "");

const labels = new WeakMap<Catalog, Map<string, string>>();

/** What a place is called: its title in the catalog, or else its bare name. */
export function labelOf({ kind, server, name }: Place, catalog: Catalog | undefined): string {
  if (!name) return kind === "server" ? server : kinds[kind].noun;
  if (kind === "flow") return flowName(name);
  if (kind === "chat") return "Chat";
  if (!catalog) return name;
  const index =
    labels.get(catalog) ??
    new Map(catalog.entries.map((entry) => [`${entry.kind} ${entry.name}`, entry.label]));
  labels.set(catalog, index);
  return index.get(`${kind} ${name}`) ?? name;
}
