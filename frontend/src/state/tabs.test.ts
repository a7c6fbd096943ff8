import { beforeEach, expect, test, vi } from "vitest";
import { parseLayout } from "./layout";
import { closeTabs, keepTab, moveTabsToServer, openTab, placeId, type Tab, toolPlace, useTabs } from "./tabs";

// The real one needs a window from the moment that it loads.
vi.mock("@/api", () => ({ api: {} }));

const open = (name: string, preview = false) => openTab(toolPlace("shop", name), { preview });
const names = () => useTabs.getState().tabs.map((tab) => tab.name);

beforeEach(() => useTabs.setState({ tabs: [], activeId: undefined }));

test("a preview gives way to the next one until it is worked in", () => {
  open("a", true);
  keepTab(open("b", true));
  open("c", true);
  expect(names()).toEqual(["b", "c"]);
});

test("closing the active tab moves right, or left from the end", () => {
  const [a, b, c] = [open("a"), open("b"), open("c")];
  open("b");
  closeTabs((tab) => tab.id === b);
  expect(useTabs.getState().activeId).toBe(c);
  closeTabs((tab) => tab.id === c);
  expect(useTabs.getState().activeId).toBe(a);
});

test("tabs follow a renamed server", () => {
  open("a");
  moveTabsToServer("shop", "store");
  expect(useTabs.getState().activeId).toBe(placeId(toolPlace("store", "a")));
});

test("a server's views take turns in one tab, also after a layout that had a tab for each", () => {
  const view = (kind: Tab["kind"], server = "shop") => ({ kind, server, name: "" });
  const saved = [view("server"), view("cost"), view("types", "bank"), view("problems")].map((place) => ({
    ...place,
    id: placeId(place),
  }));
  const { tabs, activeId } = parseLayout(JSON.stringify({ tabs: saved, activeId: placeId(view("cost")) }));
  useTabs.setState({ tabs, activeId });
  expect(tabs.map(({ kind }) => kind)).toEqual(["cost", "types"]);
  openTab(view("bugs"));
  openTab(view("server"), { preview: true });
  expect(useTabs.getState().tabs).toMatchObject([
    { kind: "server", hasBugs: true, preview: false },
    saved[2],
  ]);
});

test.each(["", "null", "[1]", '{"tabs":[null,{"id":1}],"folded":{},"theme":3}'])(
  "the damaged layout %j gives the defaults",
  (json) => {
    expect(parseLayout(json)).toMatchObject({ layout: { theme: "system", folded: [] }, tabs: [] });
  },
);
