import { Plus, X } from "lucide-react";
import { memo, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button, cx, IconButton, repeatable, useStable, Visible } from "@/ui";
import { Control } from "./Control";
import { FormContext, type Slot, useForm } from "./context";
import { initialValue, newRowValue } from "./initial";
import { itemsOf, type Json, jsonArray } from "./json";
import { nodeAt } from "./nodes";
import { ProblemList } from "./ProblemList";
import { childPointer, isWithin, problemsWithin, tokensOf } from "./pointer";
import { packed, setPosition } from "./positions";
import { shownProblems, slotName } from "./presentation";
import { Vacancy } from "./Vacancy";
import { closeGap, forgetVariants } from "./variantMemory";

export function ArrayItems(slot: Slot) {
  const form = useForm();
  const list = useRef<HTMLOListElement>(null);
  const [removals, setRemovals] = useState(0);
  const { node, pointer } = slot;
  const remove = useStable((index: number) => {
    setRemovals(removals + 1);
    closeGap(form, pointer, index, items.length);
    form.set(childPointer(pointer, index), undefined);
  });
  const items = itemsOf(slot.value);
  const prefix = node.prefix ?? [];
  const itemNode = (index: number) => nodeAt(form.shape, prefix[index] ?? node.rest);

  // A tuple that is set shows all of its positions, also those that have no value yet.
  const shown = slot.value?.type === "array" ? Math.max(items.length, prefix.length) : 0;
  const rows = Array.from({ length: shown }, (_, index) => items[index]);
  const setInTuple = useStable((at: string, value: Json | undefined) => {
    const within = at.slice(pointer.length);
    if (!isWithin(at, pointer) || !(Number(tokensOf(within)[0]) < prefix.length)) return form.set(at, value);
    form.set(pointer, setPosition(rows, within, value));
  });
  const isTuple = prefix.length > 0;
  const itemsForm = useMemo(
    () => (isTuple ? { ...form, set: setInTuple } : form),
    [form, isTuple, setInTuple],
  );

  const add = () => {
    const added =
      shown < prefix.length
        ? prefix.map((_, index) => initialValue(form.shape, itemNode(index)))
        : [...rows, newRowValue(form.shape, itemNode(shown))];
    forgetVariants(form, childPointer(pointer, shown));
    flushSync(() => form.set(pointer, jsonArray(packed(added))));
    list.current?.children[shown]?.querySelector<HTMLElement>("input, textarea, select")?.focus();
  };
  return (
    <FormContext value={itemsForm}>
      {shown > 0 && (
        <ol ref={list} className="flex flex-col gap-2 pb-1">
          {rows.map((value, index) => {
            const child = childPointer(pointer, index);
            return (
              <Item
                key={child}
                index={index}
                fixed={index < prefix.length}
                removals={removals}
                onRemove={remove}
                node={itemNode(index)}
                pointer={child}
                value={value}
                presence={index < prefix.length ? "required" : "row"}
                problems={problemsWithin(slot.problems, child)}
              />
            );
          })}
        </ol>
      )}
      {(node.rest !== undefined || shown < prefix.length) && (
        <div className="flex items-center gap-3">
          <Button
            size="sm"
            icon={Plus}
            aria-label={`Add item to ${slotName(pointer)}`}
            {...repeatable}
            onClick={add}
          >
            Add item
          </Button>
          <Vacancy {...slot} />
        </div>
      )}
      <ProblemList
        problems={shownProblems(slot).filter((problem) => problem.pointer === pointer)}
        under={pointer}
      />
    </FormContext>
  );
}

interface ItemProps extends Slot {
  index: number;
  fixed: boolean;
  /** A removal moves values up a row, so what a row's controls remember no longer applies. */
  removals: number;
  onRemove: (index: number) => void;
}

const Item = memo(function Item({ index, fixed, removals, onRemove, ...slot }: ItemProps) {
  // The number and the button line up with the first row, which is shorter when it is a label.
  const startsWithLabel = slot.value?.type === "object" && slot.node.fields !== undefined;
  return (
    <li className="flex items-start gap-1">
      <span
        className={cx("mono flex min-w-4 shrink-0 items-center text-faint", startsWithLabel ? "h-6" : "h-7")}
      >
        {index}
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-1">
        {fixed && slot.node.description && (
          <Visible as="p" className="text-faint text-sm wrap-anywhere" text={slot.node.description} />
        )}
        <Control key={removals} {...slot} />
      </div>
      {!fixed && (
        <IconButton
          icon={X}
          label={`Remove ${slotName(slot.pointer)}`}
          className={startsWithLabel ? undefined : "mt-0.5"}
          onClick={() => onRemove(index)}
        />
      )}
    </li>
  );
});
