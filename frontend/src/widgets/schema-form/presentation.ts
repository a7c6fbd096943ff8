import { visibleText } from "@/ui";
import type { Form, Slot } from "./context";
import { isExpression } from "./expressions";
import { pathOf } from "./pointer";

export const slotId = (form: Form, pointer: string, part = "control") =>
  `${form.id}${part}${pointer.replace(/[\s%]/g, encodeURIComponent)}`;

export const slotName = (pointer: string) => pathOf(pointer) || "Arguments";

/** A required field that is merely not filled in yet says so itself, more calmly than a problem would. */
export const shownProblems = ({ value, presence, problems }: Slot) =>
  !value && presence === "required" ? [] : problems;

/** Words and a colour for a control with nothing in it, which tell unset, null and empty apart. */
export function vacancy({ node, value, presence }: Slot): { text: string; className: string } {
  if (value?.type === "null") return { text: "null", className: "[--vacant:var(--color-code-literal)]" };
  if (value) return { text: '"" (empty)', className: "[--vacant:var(--color-faint)]" };
  if (presence === "required")
    return { text: "Required", className: "border-dashed [--vacant:var(--color-warn)]" };
  return {
    text:
      node.default && !node.secret
        ? `Not set · default ${visibleText(node.default.slice(0, 80))}`
        : "Not set",
    className: "border-dashed [--vacant:var(--color-faint)]",
  };
}

export function controlProps(form: Form, slot: Slot) {
  return {
    id: slotId(form, slot.pointer),
    "aria-label": slotName(slot.pointer),
    "aria-describedby": `${slotId(form, slot.pointer, "about")} ${slotId(form, slot.pointer, "problems")}`,
    "aria-required": slot.presence === "required",
    "aria-invalid": shownProblems(slot).length > 0,
  };
}

export function textProps(form: Form, slot: Slot) {
  const { text, className } = vacancy(slot);
  const computed =
    form.expressions && isExpression(slot.value) ? "border-accent/40! bg-accent-soft! text-accent!" : "";
  return {
    ...controlProps(form, slot),
    placeholder: text,
    className: `mono placeholder:text-(--vacant) ${className} ${computed}`,
  };
}

/** A row cannot be unset, so one that awaits a number holds "". */
export const awaitsNumber = ({ node, presence, value }: Slot) =>
  presence === "row" &&
  (node.kind === "integer" || node.kind === "number") &&
  value?.type === "string" &&
  value.value === "";
