import { Ellipsis } from "lucide-react";
import type { KeyboardEvent as KeyPress } from "react";
import type { Mark } from "@/api";
import { IconButton, Menu, type MenuItem, matchesKeys } from "@/ui";
import { type Form, type Slot, useForm } from "./context";
import { type Json, jsonArray, jsonNull, jsonObject, jsonString, parseJson, sameJson } from "./json";
import { markOf, ownName } from "./marks";
import type { ShapeNode } from "./nodes";
import { slotName } from "./presentation";

// The button is outside the tab order, so that Tab goes from one field straight to the next.
const keys = "Mod+.";

export function openFieldMenu(event: KeyPress<HTMLElement>) {
  if (event.defaultPrevented || !matchesKeys(event.nativeEvent, keys)) return;
  event.preventDefault();
  const button = event.currentTarget.querySelector("[aria-haspopup=menu]");
  button?.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true }));
}

const empties: Partial<Record<ShapeNode["kind"], Json>> = {
  string: jsonString(""),
  array: jsonArray([]),
  object: jsonObject([]),
};

const markChoices: { label: string; mark: Mark }[] = [
  { label: "Mark as secret", mark: "secret" },
  { label: "Mark as plain", mark: "plain" },
  { label: "Leave to the rules", mark: "auto" },
];

function markItems(form: Form, name: string): MenuItem[] {
  if (!form.marks || !name) return [];
  const current = markOf(form, name);
  return markChoices
    .filter(({ mark }) => mark !== current)
    .map(({ label, mark }, at) => ({
      label,
      divided: at === 0,
      onSelect: () => form.onMark({ name, mark }, current),
    }));
}

interface FieldMenuProps {
  slot: Slot;
  asJson: boolean;
  onAsJson: (asJson: boolean) => void;
}

/** Offers every state, allowed or not: sending a wrong one on purpose is a fair test. */
export function FieldMenu({ slot: { node, pointer, value, presence }, asJson, onAsJson }: FieldMenuProps) {
  const form = useForm();
  const setTo = (label: string, next: Json | undefined): MenuItem => ({
    label,
    disabled: value?.type === next?.type && sameJson(value, next),
    onSelect: () => form.set(pointer, next),
  });
  const empty = empties[node.kind];
  const items = [setTo(presence === "row" ? "Remove" : "Unset", undefined), setTo("Set to null", jsonNull)];
  if (empty) items.push(setTo("Set to empty", empty));
  if (node.default) items.push(setTo("Set to the default", parseJson(node.default)));
  if (form.expressions) items.push(setTo("Set to an expression", jsonString(`\${{ null }}`)));
  if (node.kind !== "any")
    items.push({ label: asJson ? "Edit in the form" : "Edit as JSON", onSelect: () => onAsJson(!asJson) });
  items.push(...markItems(form, ownName(pointer)));
  return (
    <Menu items={items}>
      <IconButton
        icon={Ellipsis}
        label={`Options for ${slotName(pointer)}`}
        keys={keys}
        tabIndex={-1}
        className="-my-0.5 -ml-1"
      />
    </Menu>
  );
}
