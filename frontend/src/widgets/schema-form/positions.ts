import { type Json, jsonArray, jsonNull } from "./json";
import { setAt, tokensOf } from "./pointer";

/** A tuple's items from its positions. JSON has no gaps, so an unset one is left off the end, and is null elsewhere. */
export const packed = (positions: (Json | undefined)[]): Json[] =>
  positions.slice(0, positions.findLastIndex(Boolean) + 1).map((item) => item ?? jsonNull);

/** Sets or unsets what is at a pointer within a tuple, and moves none of its positions. */
export function setPosition(positions: (Json | undefined)[], pointer: string, value: Json | undefined): Json {
  const index = Number(tokensOf(pointer)[0]);
  const within = pointer.slice(`/${index}`.length);
  return jsonArray(packed(positions.with(index, setAt(positions[index], within, value))));
}
