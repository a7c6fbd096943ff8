import { useState } from "react";
import { Visible } from "@/ui";
import { ArrayItems } from "./ArrayItems";
import { BooleanControl, EnumControl, isMultiSelect, MultiSelectControl } from "./ChoiceControls";
import { type Slot, useForm } from "./context";
import { isExpression } from "./expressions";
import { canShow, nodeAt, type ShapeNode } from "./nodes";
import { ObjectControl } from "./ObjectFields";
import { ProblemList } from "./ProblemList";
import { shownProblems, slotId } from "./presentation";
import { JsonControl, NumberControl, StringControl } from "./TextControls";
import { UnionControl } from "./UnionControl";
import { Vacancy } from "./Vacancy";

const anyText: ShapeNode = { kind: "string" };

const leaves = {
  string: StringControl,
  integer: NumberControl,
  number: NumberControl,
  boolean: BooleanControl,
  enum: EnumControl,
  null: EnumControl,
};

/** Chooses the control for a slot. A JSON box takes whatever no other can show in full. */
export function Control({ asJson, ...slot }: Slot & { asJson?: boolean }) {
  const form = useForm();
  // Once typed in, the box stays until it loses focus, even if the text passes through a fitting value.
  const [typing, setTyping] = useState(false);
  const { node, pointer, value } = slot;
  const rest = nodeAt(form.shape, node.rest);
  const freeForm =
    node.kind === "object" &&
    pointer !== "" &&
    !node.fields &&
    node.rest !== undefined &&
    rest.kind === "any";
  const problems = (
    <ProblemList id={slotId(form, pointer, "problems")} problems={shownProblems(slot)} under={pointer} />
  );

  // A string's or a number's own box holds one as it is typed; any other control gives way to text.
  const holdsText =
    node.kind === "integer" || node.kind === "number" || (node.kind === "string" && !node.secret);
  if (form.expressions && isExpression(value) && !holdsText && !typing)
    return <StringControl {...slot} node={anyText} />;
  if (node.kind === "any" || asJson || typing || freeForm || !canShow(form.shape, node, value))
    return (
      <>
        <JsonControl {...slot} onTyping={setTyping} />
        {node.note && <Visible as="p" className="text-sm text-warn wrap-anywhere" text={node.note} />}
        {problems}
      </>
    );
  if (node.kind === "union") return <UnionControl {...slot} />;
  if (node.kind === "object") return <ObjectControl {...slot} />;
  if (node.kind === "array" && !isMultiSelect(rest, slot)) return <ArrayItems {...slot} />;
  const Leaf = node.kind === "array" ? MultiSelectControl : leaves[node.kind];
  return (
    <>
      <Leaf {...slot} />
      {node.kind === "array" && <Vacancy {...slot} />}
      {problems}
    </>
  );
}
