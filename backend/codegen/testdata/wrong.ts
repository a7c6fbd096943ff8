import type { Tools } from "./tools.js";

declare const tools: Tools;

// @ts-expect-error: a required argument is missing
tools.fs.readTextFile({ head: 1 });
// @ts-expect-error: all are
tools.fs.readTextFile();
// @ts-expect-error: the wrong type
tools.fs.readTextFile({ path: 1 });
// @ts-expect-error: a misspelt key
tools.fs.readTextFile({ path: "a", haed: 1 });
// @ts-expect-error: not in the enum
tools.farm.plant({ tree: { id: 1 }, again: "blue" });
// @ts-expect-error: wrong deep in a recursive type
tools.farm.plant({ tree: { id: 1, children: [{ id: 2, children: [{ id: "3" }] }] } });
// @ts-expect-error: wrong in a recursive union
tools.farm.plant({ tree: { id: 1 }, value: [["a", [1]]] });
// @ts-expect-error: not in the result
tools.farm.plant({ tree: { id: 1 } }).then((result) => result.previous);

tools.farm.plant({ tree: { id: 1, children: [{ id: 2 }] }, value: [["a"]] }).then((result) => result.next?.next);
