import { clsx } from "clsx";
import { Check, type LucideIcon } from "lucide-react";
import { ContextMenu as Context, DropdownMenu as Dropdown, Portal } from "radix-ui";
import { Fragment, type KeyboardEvent, type ReactElement, type ReactNode } from "react";
import { useRestoreFocus } from "./Dialog";
import { Kbd } from "./Kbd";
import { Visible } from "./Visible";

export interface MenuItem {
  label: string;
  onSelect: () => void;
  /** Data that follows the label. */
  detail?: string;
  /** Starts a new group. */
  divided?: boolean;
  icon?: LucideIcon;
  keys?: string;
  danger?: boolean;
  disabled?: boolean;
  /** It is the one of several that holds now. */
  checked?: boolean;
}

interface MenuProps {
  items: MenuItem[];
  children: ReactElement;
}

const surface = "z-50 min-w-44 rounded-lg border border-line-strong bg-raised p-1 shadow-float outline-none";

function Items({ items, as: Item }: { items: MenuItem[]; as: typeof Dropdown.Item | typeof Context.Item }) {
  return items.map(({ label, detail, divided, onSelect, icon: Icon, keys, danger, disabled, checked }) => (
    <Fragment key={`${label} ${detail}`}>
      {divided && <hr className="-mx-1 my-1" />}
      <Item
        disabled={disabled}
        aria-current={checked || undefined}
        onSelect={() => onSelect()}
        className={clsx(
          "flex h-7 cursor-default select-none items-center gap-2 rounded-md px-2 outline-none data-disabled:opacity-50 data-highlighted:bg-selected",
          danger && "text-danger",
        )}
      >
        {Icon && <Icon size={14} aria-hidden className={clsx("shrink-0", !danger && "text-faint")} />}
        <Visible className={detail ? "shrink-0" : "flex-1 pr-4"} text={label} />
        {detail && <Visible className="mono truncate text-muted" text={detail} />}
        {keys && <Kbd keys={keys} />}
        {checked && <Check size={14} aria-hidden className="text-accent" />}
      </Item>
    </Fragment>
  ));
}

/** Radix would take Mod+Enter for Enter. Only React's copy of the event is marked, so the window still gets the key. */
function leaveShortcuts(event: KeyboardEvent) {
  if (event.ctrlKey || event.metaKey) event.defaultPrevented = true;
}

/** Radix gives the focus back a moment after the menu closes, by when a field may be being typed in. */
function leaveTyping(event: Event) {
  if (document.activeElement?.matches(":read-write")) event.preventDefault();
}

/** A menu that drops from its child, a button. */
export function Menu({ items, align = "end", children }: MenuProps & { align?: "start" | "end" }) {
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild onKeyDown={leaveShortcuts}>
        {children}
      </Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className={clsx(surface, "max-w-lg")}
          onCloseAutoFocus={leaveTyping}
        >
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

interface PointMenuProps {
  at: { x: number; y: number };
  label: string;
  items: MenuItem[];
  onClose: () => void;
  /** A heading. */
  children: ReactNode;
}

/** The same menu at a point in the window, open for as long as it is mounted. */
export function PointMenu({ at, label, items, onClose, children }: PointMenuProps) {
  const restoreFocus = useRestoreFocus();
  return (
    <Dropdown.Root open modal={false} onOpenChange={onClose}>
      <Portal.Root>
        <Dropdown.Trigger
          aria-label={label}
          tabIndex={-1}
          className="fixed"
          style={{ left: at.x, top: at.y }}
        />
      </Portal.Root>
      <Dropdown.Portal>
        <Dropdown.Content
          align="start"
          sideOffset={2}
          collisionPadding={8}
          className={clsx(surface, "max-w-96")}
          onCloseAutoFocus={restoreFocus}
        >
          <Dropdown.Label className="flex h-7 items-center gap-2 px-2">{children}</Dropdown.Label>
          <Items items={items} as={Dropdown.Item} />
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}
