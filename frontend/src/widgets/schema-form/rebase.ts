import {
  type Json,
  jsonArray,
  jsonObject,
  memberOf,
  membersOf,
  parseJson,
  printJson,
  sameJson,
} from "./json";
import { childPointer, setAt } from "./pointer";

type Value = Json | undefined;

/**
 * Makes the changes from `base` to `edited` on `current`, value by value, so that edits made elsewhere
 * survive. It has `clashed` if both changed the same value, which is then as in `edited`.
 */
export function rebased(base: string, edited: string, current: string): { text: string; clashed: boolean } {
  let clashed = false;

  function merge(before: Value, mine: Value, theirs: Value): Value {
    if (sameJson(before, mine) || sameJson(mine, theirs)) return theirs;
    if (sameJson(before, theirs)) return mine;
    if (mine?.type === "object" && theirs?.type === "object") return mergeMembers(before, mine, theirs);
    if (before?.type === "array" && mine?.type === "array" && theirs?.type === "array")
      return mergeItems(before.items, mine.items, theirs.items);
    return clash(mine);
  }

  function mergeMembers(before: Value, mine: Json, theirs: Json): Json {
    const keys = membersOf(mine).map(({ key }) => key.value);
    // Merging by key would keep only one of a key that is used twice.
    if (new Set(keys).size < keys.length) return clash(mine);
    let merged = theirs;
    for (const key of new Set([...membersOf(before), ...membersOf(mine)].map(({ key }) => key.value))) {
      const value = merge(memberOf(before, key), memberOf(mine, key), memberOf(theirs, key));
      merged = setAt(merged, childPointer("", key), value) ?? jsonObject([]);
    }
    return merged;
  }

  function mergeItems(before: Json[], mine: Json[], theirs: Json[]): Value {
    if (mine.length !== before.length) return clash(jsonArray(mine));
    const merged = [...theirs];
    for (const [at, item] of mine.entries()) {
      if (sameJson(item, before[at])) continue;
      const place = placeNow(at, before, theirs);
      if (place < 0) return clash(jsonArray(mine));
      merged[place] = merge(before[at], item, theirs[place]) ?? item;
    }
    return jsonArray(merged);
  }

  function clash<Mine extends Value>(mine: Mine) {
    clashed = true;
    return mine;
  }

  const json = merge(parseJson(base), parseJson(edited), parseJson(current));
  return { text: json ? printJson(json) : edited, clashed };
}

/** Where an item of a list has gone, or -1 if that cannot be told. */
function placeNow(at: number, before: Json[], now: Json[]): number {
  if (sameJson(before[at], now[at])) return at;
  const isNew = (place: number) => !sameJson(before[place], now[place]);
  const moved = now.findIndex((item, place) => isNew(place) && sameJson(item, before[at]));
  if (moved >= 0) return moved;
  const changedInPlace = now.length === before.length && !before.some((item) => sameJson(item, now[at]));
  return changedInPlace ? at : -1;
}
