import { type AriaAttributes, type KeyboardEvent, type ReactNode, useEffect, useState } from "react";
import { cx, errorMessage } from "@/ui";
import { useForm } from "./context";
import { nodeAt } from "./nodes";
import { childPointer } from "./pointer";
import { slotId } from "./presentation";

const pauseMs = 100;

interface Found {
  values: string[];
  error?: string;
}

const nothing: Found = { values: [] };

/** Asks once typing pauses. An answer to earlier text is dropped. */
function useFound(pointer: string, typed: string, wanted: boolean): Found {
  const { shape, suggest } = useForm();
  const [found, setFound] = useState(nothing);
  useEffect(() => {
    const field = wanted && nodeAt(shape, 0).fields?.find(({ name }) => childPointer("", name) === pointer);
    if (!suggest || !field) return setFound(nothing);
    let current = true;
    const timer = setTimeout(async () => {
      const next = await suggest(field.name, typed).then(
        (values) => ({ values: [...new Set(values)].filter((value) => value !== typed) }),
        (error) => ({ values: [], error: errorMessage(error) }),
      );
      if (current) setFound(next);
    }, pauseMs);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [shape, suggest, pointer, typed, wanted]);
  return found;
}

interface SuggestionsProps {
  pointer: string;
  typed: string;
  onChoose: (value: string) => void;
  children: (listProps: AriaAttributes) => ReactNode;
}

/** Lists the form's suggestions under a text field, which keeps the focus. */
export function Suggestions({ pointer, typed, onChoose, children }: SuggestionsProps) {
  const form = useForm();
  const [open, setOpen] = useState(false);
  const [cursor, setCursor] = useState<string>();
  const { values, error } = useFound(pointer, typed, open && form.suggest !== undefined);
  const id = slotId(form, pointer, "suggestions");
  const shown = open && values.length > 0;
  const at = shown && cursor !== undefined ? values.indexOf(cursor) : -1;

  const show = (next: boolean) => {
    setOpen(next);
    setCursor(undefined);
  };
  const choose = (value: string) => {
    onChoose(value);
    show(false);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const { key, ctrlKey, metaKey, altKey, shiftKey, nativeEvent } = event;
    if (ctrlKey || metaKey || altKey || shiftKey || nativeEvent.isComposing) return;
    if (!shown) return key === "ArrowDown" ? show(true) : undefined;
    if (key === "ArrowDown") setCursor(values[(at + 1) % values.length]);
    else if (key === "ArrowUp") setCursor(values.at(Math.max(at, 0) - 1));
    else if (key === "Enter" && at >= 0) choose(values[at] ?? "");
    else if (key === "Escape") show(false);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the field inside.
    <div
      className="relative"
      onFocus={() => show(true)}
      onInput={() => show(true)}
      onBlur={() => show(false)}
      onKeyDownCapture={onKeyDown}
    >
      {children({
        "aria-autocomplete": form.suggest && "list",
        "aria-controls": shown ? id : undefined,
        "aria-activedescendant": at >= 0 ? `${id}-${at}` : undefined,
      })}
      {open && error && (
        <p title={error} className="mt-1 truncate text-faint text-sm">
          No suggestions: {error}
        </p>
      )}
      {shown && (
        <div
          id={id}
          role="listbox"
          aria-label="Suggestions"
          tabIndex={-1}
          onMouseDown={(event) => event.preventDefault()}
          className="absolute inset-x-0 top-full z-10 mt-1 max-h-56 overflow-y-auto rounded-lg border border-line-strong bg-raised p-1 shadow-float"
        >
          {values.map((value, index) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the field holds the focus and takes the keys
            <div
              key={value}
              id={`${id}-${index}`}
              ref={index === at ? reveal : undefined}
              role="option"
              aria-selected={index === at}
              title={value}
              onClick={() => choose(value)}
              className={cx(
                "mono cursor-default truncate rounded px-1.5 py-1",
                index === at ? "bg-selected" : "hover:bg-hover",
              )}
            >
              {value}
            </div>
          ))}
        </div>
      )}
    </div>
  );
}

const reveal = (option: HTMLElement | null) => void option?.scrollIntoView({ block: "nearest" });
