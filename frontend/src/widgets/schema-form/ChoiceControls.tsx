import { useMemo } from "react";
import { Checkbox, cx, Select } from "@/ui";
import { type Slot, useForm } from "./context";
import { itemsOf, jsonArray, jsonBoolean, jsonNull, parseJson } from "./json";
import { nodeAt, optionIndex, type ShapeNode } from "./nodes";
import { controlProps, slotName, vacancy } from "./presentation";

type Option = NonNullable<ShapeNode["options"]>[number];

function optionLabel({ title, value }: Option): string {
  const json = parseJson(value);
  // Quotes stay where a string could be taken for another literal.
  const bare = json?.type === "string" && json.value.trim() !== "" && !parseJson(json.value);
  return title ?? (bare ? json.value : value);
}

interface ChoiceProps {
  slot: Slot;
  labels: string[];
  /** An index into `labels`, or -1. */
  chosen: number;
  onChoose: (index: number) => void;
  /** Replaces the slot's name, when this chooses a variant and not a value. */
  purpose?: string;
}

/** A menu of labels, with entries for unset and null where they apply. */
export function Choice({ slot, labels, chosen, onChoose, purpose }: ChoiceProps) {
  const form = useForm();
  const isNull = slot.value?.type === "null";
  const current = isNull ? "null" : chosen < 0 ? "unset" : String(chosen);
  const options = useMemo(
    () =>
      labels.map((label, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: labels may repeat, and never move.
        <option key={index} value={index}>
          {label}
        </option>
      )),
    [labels],
  );
  return (
    <Select
      {...(purpose ? { "aria-label": purpose } : controlProps(form, slot))}
      className={cx(
        "mono",
        (isNull || chosen < 0) && `${vacancy(slot).className} [&>select]:text-(--vacant)`,
        current === "unset" && "[&>select]:border-dashed",
      )}
      value={current}
      onChange={({ target: { value } }) => {
        onChoose(value === "unset" || value === "null" ? -1 : Number(value));
        if (value === "unset" || value === "null")
          form.set(slot.pointer, value === "null" ? jsonNull : undefined);
      }}
    >
      {(slot.presence === "optional" || current === "unset") && (
        <option value="unset">{vacancy({ ...slot, value: undefined }).text}</option>
      )}
      {options}
      {(slot.node.nullable || isNull) && <option value="null">null</option>}
    </Select>
  );
}

export function EnumControl(slot: Slot) {
  const form = useForm();
  const { options } = slot.node;
  const labels = useMemo(() => (options ?? []).map(optionLabel), [options]);
  const choose = (index: number) => index >= 0 && form.set(slot.pointer, parseJson(options?.[index]?.value));
  return <Choice slot={slot} labels={labels} chosen={optionIndex(slot.node, slot.value)} onChoose={choose} />;
}

const truthValues = [{ value: "true" }, { value: "false" }];

/** A box has two states, so a boolean that may also be unset or null gets a menu. */
export function BooleanControl(slot: Slot) {
  const form = useForm();
  if (slot.presence === "optional" || slot.node.nullable)
    return <EnumControl {...slot} node={{ ...slot.node, options: truthValues }} />;
  const text = slot.value?.type === "boolean" ? slot.value.text : vacancy(slot).text;
  return (
    <Checkbox
      {...controlProps(form, slot)}
      className="mono self-start text-muted"
      label={text}
      checked={text === "true"}
      onChange={({ target }) => form.set(slot.pointer, jsonBoolean(target.checked))}
    />
  );
}

const mostBoxes = 12;

/** Whether a list is a few ticks among a few options. */
export function isMultiSelect(item: ShapeNode, { node, value }: Slot): boolean {
  if (node.prefix || item.nullable || !item.options || item.options.length > mostBoxes) return false;
  const chosen = itemsOf(value).map((each) => optionIndex(item, each));
  return !chosen.includes(-1) && new Set(chosen).size === chosen.length;
}

export function MultiSelectControl(slot: Slot) {
  const form = useForm();
  const item = nodeAt(form.shape, slot.node.rest);
  const items = itemsOf(slot.value);
  const toggle = (index: number, option: Option) => {
    const others = items.filter((each) => optionIndex(item, each) !== index);
    const added = others.length === items.length && parseJson(option.value);
    const next = added ? [...items, added] : others;
    form.set(slot.pointer, next.length === 0 && slot.presence === "optional" ? undefined : jsonArray(next));
  };
  return (
    <fieldset
      aria-label={slotName(slot.pointer)}
      className="mono flex min-w-0 flex-wrap gap-x-4 wrap-anywhere"
    >
      {item.options?.map((option, index) => (
        <Checkbox
          key={option.value}
          label={optionLabel(option)}
          checked={items.some((each) => optionIndex(item, each) === index)}
          onChange={() => toggle(index, option)}
        />
      ))}
    </fieldset>
  );
}
