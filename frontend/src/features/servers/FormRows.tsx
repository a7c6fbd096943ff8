import { Plus, X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { flushSync } from "react-dom";
import type { Server } from "@/api";
import { Button, IconButton, Input, Select } from "@/ui";
import { type Mark, markOf, withMark } from "./definition";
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

interface RowsProps {
  server: Server;
  savedAs: string;
  onChange: (changes: Partial<Server>) => void;
}

export function ArgumentRows({ server, savedAs, onChange }: RowsProps) {
  return (
    <List noun="Argument" items={server.args} blank="" onChange={(args) => onChange({ args })}>
      {(value, label, set) => <SealedInput label={label} savedAs={savedAs} value={value} onChange={set} />}
    </List>
  );
}

export function PairRows({
  list,
  noun,
  server,
  savedAs,
  onChange,
}: RowsProps & { list: "env" | "headers"; noun: string }) {
  return (
    <List
      noun={noun}
      items={server[list]}
      blank={{ name: "", value: "" }}
      onChange={(pairs) => onChange({ [list]: pairs })}
    >
      {({ name, value }, label, set) => (
        <>
          <Input
            aria-label={`${label} name`}
            placeholder="Name"
            className="mono max-w-36"
            value={name}
            onChange={(event) => set({ name: event.target.value, value })}
          />
          <SealedInput
            label={`${label} value`}
            placeholder="Value"
            savedAs={savedAs}
            value={value}
            onChange={(value) => set({ name, value })}
          />
          <Select
            aria-label={`${label} secrecy`}
            title="A secret is sealed, and masked in the history. Auto treats what looks like a credential as one."
            className="w-21 shrink-0"
            disabled={name.trim() === ""}
            value={markOf(server, name)}
            onChange={(event) => onChange(withMark(server, name, event.target.value as Mark))}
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

interface ListProps<Item> {
  noun: string;
  items: Item[];
  blank: Item;
  onChange: (items: Item[]) => void;
  children: (item: Item, label: string, set: (item: Item) => void) => ReactNode;
}

export function List<Item>({ noun, items, blank, onChange, children }: ListProps<Item>) {
  const ref = useRef<HTMLDivElement>(null);
  const add = () => {
    flushSync(() => onChange([...items, blank]));
    ref.current?.children[items.length]?.querySelector("input")?.focus();
  };
  return (
    <div ref={ref} className="flex flex-col gap-1.5">
      {items.map((item, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: rows hold no state of their own
        <div key={at} className="flex items-center gap-1.5">
          {children(item, `${noun} ${at + 1}`, (changed) => onChange(items.with(at, changed)))}
          <IconButton
            icon={X}
            label={`Remove ${noun.toLowerCase()} ${at + 1}`}
            onClick={() => onChange(items.toSpliced(at, 1))}
          />
        </div>
      ))}
      <Button variant="ghost" size="sm" icon={Plus} className="my-0.5 self-start" onClick={add}>
        Add {noun.toLowerCase()}
      </Button>
    </div>
  );
}
