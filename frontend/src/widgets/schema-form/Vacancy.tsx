import { cx, Visible } from "@/ui";
import type { Slot } from "./context";
import { itemsOf, membersOf } from "./json";
import { vacancy } from "./presentation";

/** Says which kind of nothing a list or an object holds, as a placeholder does for a text box. */
export function Vacancy(slot: Slot) {
  const { value } = slot;
  if (itemsOf(value).length > 0 || membersOf(value).length > 0) return null;
  const { text, className } = vacancy(slot);
  const empty = value?.type === "array" ? "[] (empty)" : value?.type === "object" ? "{} (empty)" : undefined;
  return <Visible className={cx("mono truncate text-(--vacant)", className)} text={empty ?? text} />;
}
