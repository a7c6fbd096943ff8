import { Plus } from "lucide-react";
import { useEffect, useState } from "react";
import { Button, cx, Gradual, holdingBack, Input, repeatable, useStable } from "@/ui";
import { type Slot, submitOnEnter, useForm } from "./context";
import { Field } from "./Field";
import { emptyValue, newRowValue } from "./initial";
import { jsonObject, jsonString, membersOf } from "./json";
import { nodeAt } from "./nodes";
import { ProblemList } from "./ProblemList";
import { childPointer, isWithin, problemsWithin } from "./pointer";
import { shownProblems, slotName } from "./presentation";
import { Vacancy } from "./Vacancy";

/** An object opens only once it has a value, which is how a recursive schema grows a level at a time. */
export function ObjectControl(slot: Slot) {
  const form = useForm();
  if (slot.value?.type === "object") return <ObjectFields {...slot} />;
  return (
    <>
      <div className="flex items-center gap-3">
        <Button
          size="sm"
          icon={Plus}
          aria-label={`Fill in ${slotName(slot.pointer)}`}
          onClick={() => form.set(slot.pointer, emptyValue(form.shape, slot.node))}
        >
          Fill in
        </Button>
        <Vacancy {...slot} />
      </div>
      <ProblemList problems={shownProblems(slot)} under={slot.pointer} />
    </>
  );
}

function ObjectFields(slot: Slot) {
  const form = useForm();
  const { node, pointer, problems } = slot;
  const members = membersOf(slot.value);
  const values = new Map(members.map(({ key, value }) => [key.value, value]));
  const fields = (node.fields ?? []).toSorted((a, b) =>
    form.inOrder ? 0 : Number(!a.required) - Number(!b.required),
  );
  const declared = new Set(fields.map((field) => field.name));
  const others = [...values.keys()].filter((key) => !declared.has(key));
  const isFree = (key: string) => !declared.has(key) && !values.has(key);

  const slotFor = (key: string, index: number | undefined) => {
    const child = childPointer(pointer, key);
    return {
      node: nodeAt(form.shape, index),
      pointer: child,
      value: values.get(key),
      problems: problemsWithin(problems, child),
    };
  };
  const rename = (from: string, to: string) =>
    form.set(
      pointer,
      jsonObject(
        members.map((member) => (member.key.value === from ? { ...member, key: jsonString(to) } : member)),
      ),
    );
  const add = () => {
    let key = "key";
    for (let count = 2; !isFree(key); count++) key = `key${count}`;
    form.set(childPointer(pointer, key), newRowValue(form.shape, nodeAt(form.shape, node.rest)));
  };
  const shown = [...declared, ...others].map((key) => childPointer(pointer, key));

  return (
    <fieldset
      aria-label={slotName(pointer)}
      className={cx("flex min-w-0 flex-col gap-3", pointer && "border-l py-0.5 pl-3")}
    >
      {shown.length === 0 &&
        (pointer ? <Vacancy {...slot} /> : <p className="text-faint">There is nothing to fill in.</p>)}
      <Gradual>
        {fields.map((field) => (
          <Field
            key={field.name}
            label={field.name}
            presence={field.required ? "required" : "optional"}
            {...slotFor(field.name, field.node)}
          />
        ))}
      </Gradual>
      {others.map((key, index) => (
        <Field
          // biome-ignore lint/suspicious/noArrayIndexKey: a row must keep its focus while its key is retyped.
          key={index}
          label={
            <KeyInput
              name={key}
              pointer={childPointer(pointer, key)}
              isFree={isFree}
              onRename={(to) => rename(key, to)}
            />
          }
          presence="row"
          {...slotFor(key, node.rest)}
        />
      ))}
      {node.rest !== undefined && (
        <Button
          size="sm"
          variant="ghost"
          icon={Plus}
          className="-ml-2 self-start"
          aria-label={`Add key to ${slotName(pointer)}`}
          {...repeatable}
          onClick={add}
        >
          Add key
        </Button>
      )}
      <ProblemList
        problems={problems.filter((problem) => !shown.some((child) => isWithin(problem.pointer, child)))}
        under={pointer}
      />
    </fieldset>
  );
}

interface KeyInputProps {
  name: string;
  pointer: string;
  isFree: (key: string) => boolean;
  onRename: (key: string) => void;
}

/** A key that is taken stays out of the draft, where it would replace the other key's value. */
function KeyInput({ name, pointer, isFree, onRename }: KeyInputProps) {
  const form = useForm();
  // With the key that the draft had then, since a row is redrawn for another when one above it goes.
  const [typed, setTyped] = useState<{ text: string; over: string }>();
  const pending = typed?.over === name ? typed.text : undefined;
  const freed = pending !== undefined && isFree(pending) ? pending : undefined;
  const rename = useStable(onRename);
  useEffect(() => {
    if (freed === undefined) return;
    setTyped(undefined);
    rename(freed);
  }, [freed, rename]);
  const taken = pending !== undefined;
  return (
    <>
      <Input
        aria-label={`Key of ${slotName(pointer)}`}
        aria-invalid={taken}
        {...holdingBack(taken ? "two fields have the same key." : undefined)}
        className="mono max-w-56 font-medium"
        value={pending ?? name}
        onChange={(text) => {
          setTyped(isFree(text) || text === name ? undefined : { text, over: name });
          if (isFree(text)) onRename(text);
        }}
        onKeyDown={(event) => submitOnEnter(form, event)}
      />
      {taken && <span className="shrink-0 text-danger text-sm">Used twice</span>}
    </>
  );
}
