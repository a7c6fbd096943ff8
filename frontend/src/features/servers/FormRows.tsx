import { Plus, X } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Mark, Pair, Server } from "@/api";
import { Button, cx, IconButton, Input, repeatable, Select } from "@/ui";
import { hasLineBreak } from "@/ui/textEdits";
import { markOf, withMark } from "./definition";
import { SealedInput } from "./SealedInput";

/** One line of the form's grid. */
export function Row({ label, children }: { label: string; children: ReactNode }) {
  return (
    <>
      <span className="text-muted leading-7">{label}</span>
      {children}
    </>
  );
}

/** What each part of the form is given. */
export interface RowsProps {
  server: Server;
  onChange: (changes: Partial<Server>) => void;
}

interface TextRowProps extends RowsProps {
  field: "url" | "command" | "cwd";
  label: string;
  placeholder: string;
}

export function TextRow({ field, server, onChange, ...words }: TextRowProps) {
  return (
    <Row label={words.label}>
      <SealedInput {...words} value={server[field]} onChange={(text) => onChange({ [field]: text })} />
    </Row>
  );
}

export function PairRows({
  list,
  noun,
  server,
  onChange,
}: RowsProps & { list: "env" | "headers"; noun: string }) {
  // A mark goes by name, so it has to follow a name that is edited.
  const change = (pairs: Pair[]) => {
    let marked = server;
    for (const [at, { name }] of pairs.entries()) {
      const before = server[list][at]?.name ?? name;
      const renamed = pairs.length === server[list].length && before !== name;
      if (renamed && markOf(server, before) === "secret") {
        const stillUsed = pairs.some((pair) => pair.name === before);
        marked = withMark(stillUsed ? marked : withMark(marked, before, "auto"), name, "secret");
      }
    }
    onChange({ secret: marked.secret, plain: marked.plain, [list]: pairs });
  };
  return (
    <List noun={noun} items={server[list]} blank={{ name: "", value: "" }} onChange={change}>
      {(pair, label, set) => (
        <>
          <PairFields label={label} namePlaceholder="Name" pair={pair} onChange={set} />
          <Select
            aria-label={`${label} secrecy`}
            title="A secret is sealed, and masked in the history. A plain value is saved and shown as it is. Auto decides by the name and the value."
            className="w-21 shrink-0"
            disabled={pair.name.trim() === ""}
            value={markOf(server, pair.name)}
            onChange={(value) => onChange(withMark(server, pair.name, value as Mark))}
          >
            <option value="auto">Auto</option>
            <option value="secret">Secret</option>
            <option value="plain">Plain</option>
          </Select>
        </>
      )}
    </List>
  );
}

interface PairFieldsProps {
  label: string;
  namePlaceholder: string;
  pair: Pair;
  onChange: (pair: Pair) => void;
}

/** A name and its value, in a row of a List. A value of several lines moves below, where it has the whole width. */
export function PairFields({ label, namePlaceholder, pair, onChange }: PairFieldsProps) {
  const multiline = hasLineBreak(pair.value);
  return (
    <>
      <Input
        aria-label={`${label} name`}
        placeholder={namePlaceholder}
        title={pair.name}
        className={cx("mono flex-1 text-ellipsis", !multiline && "max-w-36")}
        value={pair.name}
        onChange={(name) => onChange({ ...pair, name })}
      />
      <SealedInput
        label={`${label} value`}
        placeholder="Value"
        className={cx(multiline && "order-last basis-full")}
        value={pair.value}
        onChange={(value) => onChange({ ...pair, value })}
      />
    </>
  );
}

interface ListProps<Item> {
  noun: string;
  items: Item[];
  blank: Item;
  onChange: (items: Item[]) => void;
  children: (item: Item, label: string, set: (item: Item) => void) => ReactNode;
}

export function List<Item>({ noun, items, blank, onChange, children }: ListProps<Item>) {
  const ref = useRef<HTMLDivElement>(null);
  const addButton = useRef<HTMLButtonElement>(null);
  // A row remembers the secret that it replaced, so its key must outlast the removal of a row above it.
  const [keys, setKeys] = useState(() => items.map((_, at) => at));
  const add = () => {
    flushSync(() => {
      setKeys([...keys, (keys.at(-1) ?? 0) + 1]);
      onChange([...items, blank]);
    });
    ref.current?.children[items.length]?.querySelector<HTMLElement>("input, textarea")?.focus();
  };
  const remove = (at: number) => {
    setKeys(keys.toSpliced(at, 1));
    onChange(items.toSpliced(at, 1));
    // The pressed button goes with its row.
    addButton.current?.focus({ preventScroll: true });
  };
  return (
    <div ref={ref} className="flex flex-col gap-1.5">
      {items.map((item, at) => (
        <div key={keys[at]} className="flex flex-wrap items-start gap-1.5">
          {children(item, `${noun} ${at + 1}`, (changed) => onChange(items.with(at, changed)))}
          <IconButton
            icon={X}
            label={`Remove ${noun.toLowerCase()} ${at + 1}`}
            className="mt-0.5"
            onClick={() => remove(at)}
          />
        </div>
      ))}
      <Button
        ref={addButton}
        variant="ghost"
        size="sm"
        icon={Plus}
        className="my-0.5 self-start"
        {...repeatable}
        onClick={add}
      >
        Add {noun.toLowerCase()}
      </Button>
    </div>
  );
}
