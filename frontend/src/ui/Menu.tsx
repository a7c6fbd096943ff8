import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import { ContextMenu as Context, DropdownMenu as Dropdown } from "radix-ui";
import type { ReactElement } from "react";
import { Kbd } from "./Kbd";

export interface MenuItem {
  label: string;
  onSelect: () => void;
  icon?: LucideIcon;
  keys?: string;
  danger?: boolean;
  disabled?: boolean;
}

interface MenuProps {
  items: MenuItem[];
  children: ReactElement;
}

const surface = "z-50 min-w-44 rounded-lg border border-line-strong bg-raised p-1 shadow-float outline-none";

function Items({ items, as: Item }: { items: MenuItem[]; as: typeof Dropdown.Item | typeof Context.Item }) {
  return items.map(({ label, onSelect, icon: Icon, keys, danger, disabled }) => (
    <Item
      key={label}
      disabled={disabled}
      onSelect={() => onSelect()}
      className={clsx(
        "flex h-7 cursor-default select-none items-center gap-2 rounded-md px-2 outline-none data-disabled:opacity-50 data-highlighted:bg-selected",
        danger && "text-danger",
      )}
    >
      {Icon && <Icon size={14} aria-hidden className={danger ? undefined : "text-faint"} />}
      <span className="flex-1 pr-4">{label}</span>
      {keys && <Kbd keys={keys} />}
    </Item>
  ));
}

/** A menu that drops from its child, a button. */
export function Menu({ items, children }: MenuProps) {
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>{children}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content align="end" sideOffset={4} collisionPadding={8} className={surface}>
          <Items items={items} as={Dropdown.Item} />
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

/** The same menu, on a right click anywhere in its child. */
export function ContextMenu({ items, children }: MenuProps) {
  return (
    <Context.Root modal={false}>
      <Context.Trigger asChild>{children}</Context.Trigger>
      <Context.Portal>
        <Context.Content collisionPadding={8} className={surface}>
          <Items items={items} as={Context.Item} />
        </Context.Content>
      </Context.Portal>
    </Context.Root>
  );
}
