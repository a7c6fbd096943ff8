import { Popover } from "radix-ui";
import { type AriaAttributes, type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { cx, Visible } from "@/ui";

export interface Option {
  value: string;
  about?: string;
  faint?: boolean;
}

interface ComboboxProps<T extends Option> {
  /** The list's name. */
  label: string;
  options: T[];
  /** Whether the user wants the list, which shows only if it has options. */
  open: boolean;
  onOpenChange: (open: boolean) => void;
  onChoose: (option: T) => void;
  /** The field, which keeps the focus and gets each key that the list has no use for. */
  children: (listProps: AriaAttributes) => ReactNode;
}

const stay = (event: { preventDefault(): void }) => event.preventDefault();
const reveal = (option: HTMLElement | null) => void option?.scrollIntoView({ block: "nearest" });

/** Lists options under a text field that also takes any other text. */
export function Combobox<T extends Option>(props: ComboboxProps<T>) {
  const { label, options, open, onOpenChange, onChoose, children } = props;
  const id = useId();
  // A value and not an index, since options may arrive while one is highlighted.
  const [cursor, setCursor] = useState<string>();
  const shown = open && options.length > 0;
  const at = shown ? options.findIndex(({ value }) => value === cursor) : -1;

  const show = (next: boolean) => {
    onOpenChange(next);
    setCursor(undefined);
  };
  const choose = (option: T) => {
    show(false);
    onChoose(option);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const { key, ctrlKey, metaKey, altKey, shiftKey, nativeEvent } = event;
    if (nativeEvent.isComposing) return;
    const plain = !(ctrlKey || metaKey || altKey || shiftKey);
    const highlighted = options[at];
    if (key === "Enter" && !(plain && highlighted)) return show(false);
    if (!plain) return;
    if (!shown) return key === "ArrowDown" ? show(true) : undefined;
    if (key === "ArrowDown") setCursor(options[(at + 1) % options.length]?.value);
    else if (key === "ArrowUp") setCursor(options.at(Math.max(at, 0) - 1)?.value);
    else if (key === "Enter" && highlighted) choose(highlighted);
    else if (key === "Escape") show(false);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the field inside.
    <div
      className="relative min-w-0 flex-1"
      onInput={() => show(true)}
      onBlur={() => show(false)}
      onKeyDownCapture={onKeyDown}
    >
      {children({
        "aria-autocomplete": "list",
        "aria-controls": shown ? id : undefined,
        "aria-activedescendant": at >= 0 ? `${id}-${at}` : undefined,
      })}
      {shown && (
        <Popover.Root open>
          <Popover.Anchor className="pointer-events-none absolute inset-0" />
          <Popover.Portal>
            <Popover.Content
              id={id}
              role="listbox"
              aria-label={label}
              align="start"
              sideOffset={4}
              collisionPadding={8}
              onOpenAutoFocus={stay}
              onCloseAutoFocus={stay}
              onMouseDown={stay}
              className={cx(
                "z-50 max-h-[min(24rem,var(--radix-popover-content-available-height))] w-(--radix-popover-trigger-width) overflow-y-auto rounded-lg border border-line-strong bg-raised p-1 shadow-float",
                options.some(({ about }) => about) && "min-w-104",
              )}
            >
              {options.map((option, index) => (
                <button
                  key={option.value}
                  ref={index === at ? reveal : undefined}
                  id={`${id}-${index}`}
                  type="button"
                  role="option"
                  tabIndex={-1}
                  title={option.value}
                  aria-selected={index === at}
                  onClick={() => choose(option)}
                  className="flex h-7 w-full items-center justify-between gap-4 rounded-md px-2 hover:bg-hover aria-selected:bg-selected"
                >
                  <Visible
                    className={cx("mono max-w-full shrink-0 truncate", option.faint && "text-faint")}
                    text={option.value}
                  />
                  {option.about && <Visible className="truncate text-faint text-sm" text={option.about} />}
                </button>
              ))}
            </Popover.Content>
          </Popover.Portal>
        </Popover.Root>
      )}
    </div>
  );
}
