import { type ComponentProps, useState } from "react";
import { cx, Input, Textarea } from "@/ui";
import { type Slot, submitOnEnter, useForm } from "./context";
import { isExpression } from "./expressions";
import { ContentSummary, FilePicker, longestShownContent } from "./FileContent";
import { type Json, jsonString, parseJson, printJson, sameJson } from "./json";
import { MomentPicker } from "./MomentPicker";
import { isMoment } from "./moments";
import { slotName, textProps } from "./presentation";
import { Suggestions } from "./Suggestions";

/**
 * One line that grows, so that pasted line breaks survive. Enter submits until there is a second
 * line, which Shift+Enter starts. Long text starts taller, and Enter never submits it.
 */
function GrowingText({
  value,
  long,
  className,
  ...rest
}: ComponentProps<"textarea"> & { value: string; long?: boolean }) {
  const form = useForm();
  return (
    // An invisible copy of the text gives the box its height; WebKitGTK has no `field-sizing`.
    <div
      data-text={`${value.slice(0, 4000)} `}
      className={cx(
        "mono relative after:invisible after:block after:max-h-56 after:overflow-hidden after:whitespace-pre-wrap after:wrap-anywhere after:border after:px-2 after:py-1 after:content-[attr(data-text)]",
        long && "after:min-h-22",
      )}
    >
      <Textarea
        rows={1}
        value={value}
        className={cx(
          "absolute inset-0 h-full resize-none placeholder-shown:overflow-hidden placeholder-shown:whitespace-nowrap",
          className,
        )}
        onKeyDown={(event) => long || value.includes("\n") || submitOnEnter(form, event)}
        {...rest}
      />
    </div>
  );
}

export function StringControl(slot: Slot) {
  const form = useForm();
  const value = slot.value?.type === "string" ? slot.value.value : "";
  const set = (text: string) =>
    form.set(slot.pointer, text === "" && slot.presence === "optional" ? undefined : jsonString(text));
  const props = {
    ...textProps(form, slot),
    value,
    onChange: ({ target }: { target: { value: string } }) => set(target.value),
  };
  const { node, pointer } = slot;
  if (node.secret)
    return <Input type="password" onKeyDown={(event) => submitOnEnter(form, event)} {...props} />;
  const name = slotName(pointer);
  const box =
    node.encoding && value.length > longestShownContent ? (
      <ContentSummary name={name} text={value} onClear={() => set("")} />
    ) : (
      <Suggestions pointer={pointer} typed={value} onChoose={set}>
        {(listProps) => <GrowingText long={node.long} {...props} {...listProps} />}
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
    onChange: ({ target: { value } }: { target: { value: string } }) => {
      setTyped(value);
      form.set(slot.pointer, meaning(value));
    },
  };
}

function readNumber(text: string) {
  const json = parseJson(text);
  return json?.type === "number" ? json : undefined;
}

const showNumber = (json: Json) =>
  json.type === "number" ? json.text : json.type === "string" ? json.value : "";

/** Not `type="number"`, which would refuse or rewrite what is typed. */
export function NumberControl(slot: Slot) {
  const form = useForm();
  return (
    <Input {...useLiteral(slot, readNumber, showNumber)} onKeyDown={(event) => submitOnEnter(form, event)} />
  );
}

const showJson = (json: Json) => (json.type === "string" && json.value === "" ? "" : printJson(json));

export function JsonControl({ onTyping, ...slot }: Slot & { onTyping: (typing: boolean) => void }) {
  const props = useLiteral(slot, parseJson, showJson);
  const computed = useForm().expressions && isExpression(slot.value);
  const unparsed =
    !computed && slot.value?.type === "string" && props.value !== "" && !parseJson(props.value);
  return (
    <>
      <GrowingText
        {...props}
        placeholder={`JSON · ${props.placeholder}`}
        onInput={() => onTyping(true)}
        onBlur={() => onTyping(false)}
      />
      {unparsed && <p className="text-sm text-warn">Not JSON, so it is sent as a string</p>}
    </>
  );
}
