import { useMemo, useReducer } from "react";
import { Visible } from "@/ui";
import { Choice } from "./ChoiceControls";
import { Control } from "./Control";
import { type Slot, useForm } from "./context";
import { newRowValue, switchVariant } from "./initial";
import { sameJson } from "./json";
import { type ShapeNode, suitability, unsuited, variantLabel, variantsOf } from "./nodes";
import { ProblemList } from "./ProblemList";
import { awaitsNumber, shownProblems, slotName } from "./presentation";
import { rememberedAt } from "./variantMemory";

export function UnionControl({ typing, ...slot }: Slot & { typing: boolean }) {
  const form = useForm();
  const { shape } = form;
  const { node, pointer, value } = slot;
  const variants = useMemo(() => variantsOf(shape, node), [shape, node]);
  const labels = useMemo(() => variants.map((variant) => variantLabel(shape, variant)), [shape, variants]);

  // The value alone cannot always tell: "-" may be a string or the start of a number. So a
  // variant that the user picked or typed in stays for as long as it can hold the value.
  const nameOf = (index: number) => `${index} ${labels[index]}`;
  const remembered = rememberedAt(form, pointer);
  const picked = labels.findIndex((_, index) => nameOf(index) === remembered.picked);
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const pick = (index: number) => {
    remembered.picked = nameOf(index);
    redraw();
  };
  let chosen = value ? -1 : picked;
  const pickedVariant = variants[picked];
  const isEmptyRow = (variant: ShapeNode) =>
    awaitsNumber({ ...slot, node: variant }) ||
    (slot.presence === "row" && sameJson(value, newRowValue(shape, variant)));
  if (pickedVariant && (typing || isEmptyRow(pickedVariant))) {
    chosen = picked;
  } else if (value && value.type !== "null") {
    const scores = variants.map((variant) => suitability(shape, variant, value));
    chosen = (scores[picked] ?? unsuited) > unsuited ? picked : scores.indexOf(Math.max(...scores));
  }
  const variant = variants[chosen];

  const choose = (index: number) => {
    const { left } = remembered;
    if (variant) left.set(nameOf(chosen), value);
    if (variant && value && !sameJson(value, newRowValue(shape, variant))) form.onLeaveVariant();
    pick(index);
    const next = variants[index];
    if (!next) return;
    const switched = switchVariant(shape, value, variant, next, left.get(nameOf(index)));
    form.set(pointer, switched ?? (slot.presence === "row" ? newRowValue(shape, next) : undefined));
  };
  return (
    <>
      <Choice
        slot={slot}
        purpose={`Kind of ${slotName(pointer)}`}
        labels={labels}
        chosen={chosen}
        onChoose={choose}
      />
      {variant ? (
        <div className="flex flex-col gap-1 pt-1" onChangeCapture={() => pick(chosen)}>
          {variant.description && (
            <Visible as="p" className="text-faint text-sm wrap-anywhere" text={variant.description} />
          )}
          <Control key={chosen} {...slot} node={variant} />
        </div>
      ) : (
        <ProblemList problems={shownProblems(slot)} under={pointer} />
      )}
    </>
  );
}
