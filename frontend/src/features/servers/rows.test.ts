import { describe, expect, test } from "vitest";
import type { Catalog } from "@/api";
import { treeRows, walk } from "./rows";

const catalog = (...tools: [name: string, label: string][]): Catalog => ({
  entries: tools.map(([name, label]) => ({
    kind: "tool",
    name,
    label,
    readOnly: false,
    destructive: false,
    flagged: false,
  })),
  warnings: [],
});
const servers = [{ name: "shop" }, { name: "files" }, { name: "idle" }];
const catalogs = new Map([
  ["shop", catalog(["get_order", "Look up an order"], ["refund", "Refund"])],
  ["files", catalog(["read_file", "Read File"])],
]);
const all = treeRows(servers, catalogs, "", []);
const shopId = all[0]?.id ?? "";
const labels = (filter: string, folded: string[] = []) =>
  treeRows(servers, catalogs, filter, folded).map((row) => row.label);

describe("treeRows", () => {
  test("hides the children of a folded row", () => {
    expect(labels("", [shopId])).toEqual(["shop", "files", "Tools", "Read File", "idle"]);
  });

  test("matches every word against label, name and server, inside folded rows too", () => {
    expect(labels("GET_ look shop", [shopId])).toEqual(["shop", "Tools", "Look up an order"]);
    expect(labels("refund files")).toEqual([]);
  });

  test("finds a server that has no tools", () => {
    expect(labels("idl")).toEqual(["idle"]);
  });
});

describe("walk", () => {
  test("stops at both ends", () => {
    expect(walk(all, 0, "ArrowUp")).toBe(0);
    expect(walk(all, 1, "PageDown")).toBe(all.length - 1);
  });

  test("left folds an open row, and climbs from a leaf", () => {
    expect(walk(all, 0, "ArrowLeft")).toBe("toggle");
    expect(walk(all, 3, "ArrowLeft")).toBe(1);
  });

  test("right unfolds a folded row, and enters an open one", () => {
    expect(walk(treeRows(servers, catalogs, "", [shopId]), 0, "ArrowRight")).toBe("toggle");
    expect(walk(all, 0, "ArrowRight")).toBe(1);
  });
});
