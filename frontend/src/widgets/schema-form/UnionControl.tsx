import { useMemo, useRef, useState } from "react";
import { Visible } from "@/ui";
import { Choice } from "./ChoiceControls";
import { Control } from "./Control";
import { type Slot, useForm } from "./context";
import { newRowValue, switchVariant } from "./initial";
import type { Json } from "./json";
import { type ShapeNode, suitability, unsuited, variantLabel, variantsOf } from "./nodes";
import { ProblemList } from "./ProblemList";
import { shownProblems, slotName } from "./presentation";

export function UnionControl(slot: Slot) {
  const form = useForm();
  const { shape } = form;
  const { node, pointer, value } = slot;
  const variants = useMemo(() => variantsOf(shape, node), [shape, node]);
  const labels = useMemo(() => variants.map((variant) => variantLabel(shape, variant)), [shape, variants]);

  // The value alone cannot always tell: "-" may be a string or the start of a number. So a
  // variant that the user picked or typed in stays for as long as it can hold the value.
  const [picked, setPicked] = useState(-1);
  let chosen = value ? -1 : picked;
  if (value && value.type !== "null") {
    const scores = variants.map((variant) => suitability(shape, variant, value));
    chosen = (scores[picked] ?? unsuited) > unsuited ? picked : scores.indexOf(Math.max(...scores));
  }
  const variant = variants[chosen];

  // What each variant held when it was left, so that choosing it again undoes the switch.
  const left = useRef(new Map<ShapeNode, Json | undefined>());
  const choose = (index: number) => {
    if (variant) left.current.set(variant, value);
    setPicked(index);
    const next = variants[index];
    if (!next) return;
    const switched = switchVariant(shape, value, variant, next, left.current.get(next));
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
        <div className="flex flex-col gap-1 pt-1" onChangeCapture={() => setPicked(chosen)}>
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
