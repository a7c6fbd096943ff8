import { type FormEvent, useState } from "react";
import { Visible } from "@/ui";
import { ArrayItems } from "./ArrayItems";
import { BooleanControl, EnumControl, isMultiSelect, MultiSelectControl } from "./ChoiceControls";
import { type Form, type Slot, useForm } from "./context";
import { isExpression } from "./expressions";
import { canShow, nodeAt, type ShapeNode } from "./nodes";
import { ObjectControl } from "./ObjectFields";
import { ProblemList } from "./ProblemList";
import { awaitsNumber, shownProblems, slotId } from "./presentation";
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

type Look = "expression" | "json" | "multiSelect" | "own";

/** A JSON box takes whatever no other control can show in full. */
function lookOf(form: Form, slot: Slot, asJson?: boolean): Look {
  const { node, pointer, value } = slot;
  const rest = nodeAt(form.shape, node.rest);
  const freeForm =
    node.kind === "object" &&
    pointer !== "" &&
    !node.fields &&
    node.rest !== undefined &&
    rest.kind === "any";
  // A string's or a number's own box holds one as it is typed; any other control gives way to text.
  const holdsText =
    node.kind === "integer" || node.kind === "number" || (node.kind === "string" && !node.secret);
  if (form.expressions && isExpression(value) && !holdsText) return "expression";
  const fits = awaitsNumber(slot) || canShow(form.shape, node, value);
  if (node.kind === "any" || asJson || freeForm || !fits) return "json";
  return node.kind === "array" && isMultiSelect(rest, slot) ? "multiSelect" : "own";
}

/** Chooses the control for a slot. One that is typed in stays until it is left, whatever the text passes through. */
export function Control({ asJson, ...slot }: Slot & { asJson?: boolean }) {
  const form = useForm();
  const [typedIn, setTypedIn] = useState<Look>();
  const look = typedIn ?? lookOf(form, slot, asJson);
  const hold = ({ target }: FormEvent) => {
    if (target instanceof Element && target.matches(":read-write")) setTypedIn(look);
  };
  return (
    <div className="contents" onChangeCapture={hold} onBlurCapture={() => setTypedIn(undefined)}>
      <Chosen {...slot} look={look} typing={typedIn !== undefined} />
    </div>
  );
}

function Chosen({ look, typing, ...slot }: Slot & { look: Look; typing: boolean }) {
  const form = useForm();
  const { node, pointer } = slot;
  const problems = (
    <ProblemList id={slotId(form, pointer, "problems")} problems={shownProblems(slot)} under={pointer} />
  );
  if (look === "expression") return <StringControl {...slot} node={anyText} />;
  if (look === "json" || node.kind === "any")
    return (
      <>
        <JsonControl {...slot} />
        {node.note && <Visible as="p" className="text-sm text-warn wrap-anywhere" text={node.note} />}
        {problems}
      </>
    );
  if (node.kind === "union") return <UnionControl {...slot} typing={typing} />;
  if (node.kind === "object") return <ObjectControl {...slot} />;
  if (node.kind === "array" && look !== "multiSelect") return <ArrayItems {...slot} />;
  const Leaf = node.kind === "array" ? MultiSelectControl : leaves[node.kind];
  return (
    <>
      <Leaf {...slot} />
      {node.kind === "array" && <Vacancy {...slot} />}
      {problems}
    </>
  );
}
