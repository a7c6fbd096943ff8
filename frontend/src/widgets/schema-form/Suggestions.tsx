import { type AriaAttributes, type ReactNode, useEffect, useState } from "react";
import { errorMessage, Visible } from "@/ui";
import { Combobox } from "@/widgets/combobox/Combobox";
import { useForm } from "./context";
import { nodeAt } from "./nodes";
import { childPointer } from "./pointer";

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
  const { suggest } = useForm();
  const [open, setOpen] = useState(false);
  const { values, error } = useFound(pointer, typed, open);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the field inside.
    <div onFocus={() => setOpen(true)}>
      <Combobox
        label="Suggestions"
        options={values.map((value) => ({ value }))}
        open={open}
        onOpenChange={setOpen}
        onChoose={({ value }) => onChoose(value)}
      >
        {(listProps) => children(suggest ? listProps : {})}
      </Combobox>
      {open && error && (
        <p title={error} className="mt-1 truncate text-faint text-sm">
          No suggestions: <Visible text={error} />
        </p>
      )}
    </div>
  );
}
