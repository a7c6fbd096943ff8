import { useMemo } from "react";
import { Checkbox, cx, formatCount, Select, visibleText } from "@/ui";
import { type Slot, useForm } from "./context";
import { itemsOf, jsonArray, jsonBoolean, jsonNull, jsonString, parseJson, printJson } from "./json";
import { nodeAt, type Option, optionIndex, optionLabel, type ShapeNode } from "./nodes";
import { OptionSearch } from "./OptionSearch";
import { controlProps, slotName, textProps, vacancy } from "./presentation";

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
          {visibleText(label)}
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
      onChange={(value) => {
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

const longestMenu = 100;

export function EnumControl(slot: Slot) {
  const form = useForm();
  const { options } = slot.node;
  const labels = useMemo(() => (options ?? []).map(optionLabel), [options]);
  const choose = (index: number) => index >= 0 && form.set(slot.pointer, parseJson(options?.[index]?.value));
  const chosen = optionIndex(slot.node, slot.value);
  if (!options || options.length <= longestMenu)
    return <Choice slot={slot} labels={labels} chosen={chosen} onChoose={choose} />;
  const unlisted =
    slot.value && slot.value.type !== "null" ? optionLabel({ value: printJson(slot.value) }) : "";
  const setUnlisted = (text: string) => {
    const allText = options.every(({ value }) => value.startsWith('"'));
    form.set(slot.pointer, (allText ? undefined : parseJson(text)) ?? jsonString(text));
  };
  return (
    <OptionSearch
      {...textProps(form, slot)}
      options={options}
      resting={labels[chosen] ?? unlisted}
      onChoose={choose}
      onUnlisted={setUnlisted}
      onClear={slot.presence === "row" ? undefined : () => form.set(slot.pointer, undefined)}
    />
  );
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
      onChange={(checked) => form.set(slot.pointer, jsonBoolean(checked))}
    />
  );
}

const mostBoxes = 12;

/** Whether a list is a choice among options. Repeats and unlisted values need rows. */
export function isMultiSelect(item: ShapeNode, { node, value }: Slot): boolean {
  if (node.prefix || item.nullable || !item.options) return false;
  const chosen = itemsOf(value).map((each) => optionIndex(item, each));
  return !chosen.includes(-1) && new Set(chosen).size === chosen.length;
}

export function MultiSelectControl(slot: Slot) {
  const form = useForm();
  const item = nodeAt(form.shape, slot.node.rest);
  const items = itemsOf(slot.value);
  const options = item.options ?? [];
  const chosen = items.map((each) => optionIndex(item, each));
  const toggle = (index: number) => {
    const added = !chosen.includes(index) && parseJson(options[index]?.value);
    const next = added ? [...items, added] : items.filter((_, at) => chosen[at] !== index);
    form.set(slot.pointer, next.length === 0 && slot.presence === "optional" ? undefined : jsonArray(next));
  };
  // Of many options only the chosen have a box, and a search adds the others.
  const many = options.length > mostBoxes;
  return (
    <fieldset aria-label={slotName(slot.pointer)} className="mono flex min-w-0 flex-col gap-1">
      {many && (
        <OptionSearch
          aria-label={`Add to ${slotName(slot.pointer)}`}
          placeholder={`Search ${formatCount(options.length, "option")}`}
          options={options}
          resting=""
          onChoose={(index) => chosen.includes(index) || toggle(index)}
        />
      )}
      <div className="flex flex-wrap gap-x-4 wrap-anywhere empty:hidden">
        {(many ? chosen : [...options.keys()]).map((index) => (
          <Checkbox
            key={index}
            label={visibleText(optionLabel(options[index] as Option))}
            checked={chosen.includes(index)}
            onChange={() => toggle(index)}
          />
        ))}
      </div>
    </fieldset>
  );
}
