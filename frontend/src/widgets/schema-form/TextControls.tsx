import { useState } from "react";
import { GrowingText, Input } from "@/ui";
import { SecretBox } from "@/widgets/exact-text/SecretBox";
import { type Slot, submitOnEnter, useForm } from "./context";
import { isExpression } from "./expressions";
import { ContentSummary, FilePicker, longestShownContent } from "./FileContent";
import { type Json, jsonString, parseJson, printJson, sameJson } from "./json";
import { MomentPicker } from "./MomentPicker";
import { isSecret } from "./marks";
import { isMoment } from "./moments";
import { readNumber } from "./numbers";
import { slotName, textProps } from "./presentation";
import { Suggestions } from "./Suggestions";

export function StringControl(slot: Slot) {
  const form = useForm();
  const value = slot.value?.type === "string" ? slot.value.value : "";
  // A box that was typed in stays until it is left, since another in its place would not have the focus.
  const [typedInClear, setTypedInClear] = useState<string>();
  const set = (text: string) =>
    form.set(slot.pointer, text === "" && slot.presence === "optional" ? undefined : jsonString(text));
  const props = {
    ...textProps(form, slot),
    value,
    onChange: (text: string) => {
      setTypedInClear(text);
      set(text);
    },
    onBlur: () => setTypedInClear(undefined),
  };
  const { node, pointer } = slot;
  // Long text and a file's content need their own controls, unless the schema itself calls them secret.
  const oneLine = node.secret || !(node.long || node.encoding);
  if (oneLine && isSecret(form, slot, typedInClear !== value))
    return <SecretBox {...props} onChange={set} onKeyDown={(event) => submitOnEnter(form, event)} />;
  const name = slotName(pointer);
  const box =
    node.encoding && value.length > longestShownContent ? (
      <ContentSummary name={name} text={value} onClear={() => set("")} />
    ) : (
      <Suggestions pointer={pointer} typed={value} onChoose={set}>
        {(listProps) => <GrowingText long={node.long} onEnter={form.submit} {...props} {...listProps} />}
      </Suggestions>
    );
  const picker = node.encoding ? (
    // An empty file is a value, unlike a cleared box.
    <FilePicker node={node} name={name} onPick={(encoded) => form.set(pointer, jsonString(encoded))} />
  ) : (
    isMoment(node.format) && <MomentPicker format={node.format} name={name} text={value} onPick={set} />
  );
  if (!picker) return box;
  return (
    <div className="flex items-start gap-1">
      <div className="min-w-0 flex-1">{box}</div>
      <div className="mt-0.5 flex">{picker}</div>
    </div>
  );
}

/**
 * Text that stands for a literal. What is not yet one is held in the draft as a string, so the
 * draft stays JSON and the mistake can be flagged and sent.
 */
function useLiteral(slot: Slot, read: (text: string) => Json | undefined, show: (value: Json) => string) {
  const form = useForm();
  const [typed, setTyped] = useState<string>();
  const meaning = (text: string) =>
    text === "" && slot.presence !== "row" ? undefined : (read(text) ?? jsonString(text));
  const current = typed !== undefined && sameJson(meaning(typed), slot.value);
  return {
    ...textProps(form, slot),
    value: current ? typed : slot.value ? show(slot.value) : "",
    onChange: (value: string) => {
      setTyped(value);
      form.set(slot.pointer, meaning(value));
    },
  };
}

const showNumber = (json: Json) =>
  json.type === "number" ? json.text : json.type === "string" ? json.value : "";

/** Not `type="number"`, which would refuse or rewrite what is typed. */
export function NumberControl(slot: Slot) {
  const form = useForm();
  return (
    <Input
      type={isSecret(form, slot) ? "password" : "text"}
      {...useLiteral(slot, readNumber, showNumber)}
      onKeyDown={(event) => submitOnEnter(form, event)}
    />
  );
}

const showJson = (json: Json) => (json.type === "string" && json.value === "" ? "" : printJson(json));

export function JsonControl(slot: Slot) {
  const props = useLiteral(slot, parseJson, showJson);
  const form = useForm();
  const computed = form.expressions && isExpression(slot.value);
  const unparsed =
    !computed && slot.value?.type === "string" && props.value !== "" && !parseJson(props.value);
  return (
    <>
      <GrowingText {...props} placeholder={`JSON · ${props.placeholder}`} onEnter={form.submit} />
      {unparsed && <p className="text-sm text-warn">Not JSON, so it is sent as a string</p>}
    </>
  );
}
