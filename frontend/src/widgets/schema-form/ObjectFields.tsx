import { Plus } from "lucide-react";
import { Button, cx, Gradual, repeatable } from "@/ui";
import { type Form, FormContext, type Slot, useForm } from "./context";
import { Field } from "./Field";
import { emptyValue, newRowValue } from "./initial";
import { type JsonString, jsonObject, jsonString, type Member, membersOf } from "./json";
import { KeyInput } from "./KeyInput";
import { followRemoval, followRename, rowPointers } from "./memberRows";
import { nodeAt } from "./nodes";
import { ProblemList } from "./ProblemList";
import { childPointer, isWithin, problemsWithin, setAt } from "./pointer";
import { shownProblems, slotName } from "./presentation";
import { Vacancy } from "./Vacancy";
import { forgetVariants } from "./variantMemory";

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

/** The member of a key that was typed here keeps its row, even if that spells a declared field's name. */
const typedKeys = new WeakSet<JsonString>();

function ObjectFields(slot: Slot) {
  const form = useForm();
  const { node, pointer, problems } = slot;
  const members = membersOf(slot.value);
  const fields = (node.fields ?? []).toSorted((a, b) =>
    form.inOrder ? 0 : Number(!a.required) - Number(!b.required),
  );
  const keys = members.map(({ key }) => key.value);
  const byKey = new Map<string, number[]>();
  for (const [at, key] of keys.entries()) byKey.set(key, [...(byKey.get(key) ?? []), at]);
  const wasTyped = (at: number) => members[at] !== undefined && typedKeys.has(members[at].key);
  const memberFor = (key: string) => {
    const named = byKey.get(key) ?? [];
    return named.findLast((at) => !wasTyped(at)) ?? named.at(-1) ?? -1;
  };
  const declared = new Set(fields.map((field) => field.name));
  const others = [...keys.entries()].filter(
    ([at, key]) => !declared.has(key) || wasTyped(at) || memberFor(key) !== at,
  );
  const isRepeated = (key: string) => (byKey.get(key)?.length ?? 0) > 1;

  const slotFor = (key: string, at: number, index: number | undefined) => {
    const child = childPointer(pointer, key);
    return {
      node: nodeAt(form.shape, index),
      pointer: child,
      value: members[at]?.value,
      problems: problemsWithin(problems, child),
    };
  };
  const replace = (at: number, member: Member | undefined) =>
    form.set(pointer, jsonObject(members.toSpliced(at, 1, ...(member ? [member] : []))));
  const rows = rowPointers(pointer, keys);
  /** A pointer cannot tell repeated keys apart, so their rows write to their own member, and remember their own variants. */
  const formFor = (key: string, at: number): Form => {
    const member = members[at];
    if (!member || !isRepeated(key)) return form;
    const withinRow = (inner: string) => inner.slice(childPointer(pointer, key).length);
    const set: Form["set"] = (inner, next) => {
      const value = setAt(member.value, withinRow(inner), next);
      if (!value) followRemoval(form, pointer, keys, at);
      replace(at, value && { ...member, value });
    };
    const memoryPointer = (inner: string) => form.memoryPointer(rows[at] + withinRow(inner));
    return { ...form, set, memoryPointer };
  };
  const rename = (at: number, to: string) => {
    followRename(form, pointer, keys, at, to);
    const key = jsonString(to);
    typedKeys.add(key);
    replace(at, members[at] && { ...members[at], key });
  };
  const add = () => {
    let key = "key";
    for (let count = 2; declared.has(key) || byKey.has(key); count++) key = `key${count}`;
    forgetVariants(form, childPointer(pointer, key));
    form.set(childPointer(pointer, key), newRowValue(form.shape, nodeAt(form.shape, node.rest)));
  };
  const shown = [...declared, ...others.map(([, key]) => key)].map((key) => childPointer(pointer, key));

  return (
    <fieldset
      aria-label={slotName(pointer)}
      className={cx("flex min-w-0 flex-col gap-3", pointer && "border-l py-0.5 pl-3")}
    >
      {shown.length === 0 &&
        (pointer ? <Vacancy {...slot} /> : <p className="text-faint">There is nothing to fill in.</p>)}
      <Gradual>
        {fields.map(({ name, required, node }) => (
          <FormContext key={name} value={formFor(name, memberFor(name))}>
            <Field
              label={name}
              presence={required ? "required" : "optional"}
              {...slotFor(name, memberFor(name), node)}
            />
          </FormContext>
        ))}
      </Gradual>
      {others.map(([at, key], row) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row keeps its focus while its key is retyped, and takes nothing over from a removed one.
        <FormContext key={`${row} of ${others.length}`} value={formFor(key, at)}>
          <Field
            label={
              <KeyInput
                name={key}
                pointer={childPointer(pointer, key)}
                repeated={isRepeated(key)}
                onRename={(to) => rename(at, to)}
              />
            }
            presence="row"
            {...slotFor(key, at, node.rest)}
          />
        </FormContext>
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
