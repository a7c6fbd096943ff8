import { Popover } from "radix-ui";
import { type KeyboardEvent, useId, useState } from "react";
import { runAction } from "@/state/actions";
import { cx, Input, matchesKeys } from "@/ui";
import { type Suggestion, suggest } from "./methods";

interface MethodInputProps {
  value: string;
  revision: string | undefined;
  onChange: (method: string) => void;
  onPick: (suggestion: Suggestion) => void;
}

const stay = (event: { preventDefault(): void }) => event.preventDefault();
const reveal = (option: HTMLElement | null) => void option?.scrollIntoView({ block: "nearest" });

/** Takes any method, and suggests the standard ones. */
export function MethodInput({ value, revision, onChange, onPick }: MethodInputProps) {
  const id = useId();
  // Undefined while the list is closed, and -1 while nothing in it is highlighted.
  const [active, setActive] = useState<number>();
  const suggestions = active === undefined ? [] : suggest(value, revision);
  const open = suggestions.length > 0;
  const highlighted = suggestions[active ?? -1];
  const close = () => setActive(undefined);
  const pick = (suggestion: Suggestion) => {
    close();
    onPick(suggestion);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter") close();
    if (event.key === "ArrowDown") setActive(open ? ((active ?? -1) + 1) % suggestions.length : 0);
    else if (event.key === "ArrowUp" && open) setActive(Math.max((active ?? 0) - 1, -1));
    else if (!matchesKeys(event.nativeEvent, "Enter")) return;
    else if (highlighted) pick(highlighted);
    else runAction("run");
    event.preventDefault();
  };

  return (
    <Popover.Root open={open} onOpenChange={close}>
      <Popover.Anchor asChild>
        <Input
          role="combobox"
          aria-label="Method"
          aria-autocomplete="list"
          aria-expanded={open}
          aria-controls={open ? id : undefined}
          aria-activedescendant={highlighted && `${id}-${active}`}
          placeholder="Method"
          className="mono"
          value={value}
          onChange={(event) => {
            setActive(-1);
            onChange(event.target.value);
          }}
          onClick={() => setActive(-1)}
          onBlur={close}
          onKeyDown={onKeyDown}
        />
      </Popover.Anchor>
      <Popover.Portal>
        <Popover.Content
          id={id}
          role="listbox"
          aria-label="Standard methods"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          onOpenAutoFocus={stay}
          onCloseAutoFocus={stay}
          onMouseDown={stay}
          className="z-50 max-h-[min(24rem,var(--radix-popover-content-available-height))] w-104 overflow-y-auto rounded-lg border border-line-strong bg-raised p-1 shadow-float"
        >
          {suggestions.map((suggestion, at) => (
            <button
              key={suggestion.method}
              ref={at === active ? reveal : undefined}
              id={`${id}-${at}`}
              type="button"
              role="option"
              tabIndex={-1}
              aria-selected={at === active}
              onClick={() => pick(suggestion)}
              className="flex h-7 w-full items-center justify-between gap-4 rounded-md px-2 hover:bg-hover aria-selected:bg-selected"
            >
              <span className={cx("mono", suggestion.absent && "text-faint")}>{suggestion.method}</span>
              <span className="truncate text-faint text-sm">{suggestion.about}</span>
            </button>
          ))}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
