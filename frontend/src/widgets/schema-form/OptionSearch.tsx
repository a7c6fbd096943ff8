import { useMemo, useState } from "react";
import { formatCount, Input, type InputProps } from "@/ui";
import { Combobox } from "@/widgets/combobox/Combobox";
import { submitOnEnter, useForm } from "./context";
import { type Option, optionLabel } from "./nodes";

const mostMatches = 50;

interface OptionSearchProps extends InputProps<"input"> {
  options: Option[];
  /** What the box shows while nothing is being searched for. */
  resting: string;
  onChoose: (index: number) => void;
  /** The box was emptied and left. */
  onClear?: () => void;
  /** The box was left, or run, with text that is no option. */
  onUnlisted?: (text: string) => void;
}

/** Finds one among more options than a menu can show. The draft changes once the search ends. */
export function OptionSearch({
  options,
  resting,
  onChoose,
  onClear,
  onUnlisted,
  ...input
}: OptionSearchProps) {
  const form = useForm();
  const [open, setOpen] = useState(false);
  const [query, setQuery] = useState<string>();
  const entries = useMemo(
    () =>
      options.map((option, index) => {
        const value = optionLabel({ value: option.value });
        return { index, value, about: option.title, words: `${value} ${option.title ?? ""}`.toLowerCase() };
      }),
    [options],
  );
  const wanted = query?.toLowerCase() ?? "";
  const matches = entries.filter(({ words }) => words.includes(wanted));
  const exact =
    matches.find(({ value }) => value === query) ??
    matches.find(({ value, about }) => value.toLowerCase() === wanted || about?.toLowerCase() === wanted);
  const listed = exact ? [exact, ...matches.filter((match) => match !== exact)] : matches;
  const choose = ({ index }: { index: number }) => {
    setQuery(undefined);
    onChoose(index);
  };
  const settle = () => {
    if (query === "") onClear?.();
    else if (query && exact) onChoose(exact.index);
    else if (query) onUnlisted?.(query);
    setQuery(undefined);
  };
  return (
    <div>
      <Combobox
        label="Options"
        options={listed.slice(0, mostMatches)}
        open={open}
        onOpenChange={setOpen}
        onChoose={choose}
      >
        {(listProps) => (
          <Input
            {...input}
            {...listProps}
            value={query ?? resting}
            onChange={setQuery}
            onClick={() => setOpen(true)}
            onFocus={({ target }) => target.select()}
            onBlur={settle}
            onKeyDown={(event) => {
              if (query === undefined) return submitOnEnter(form, event);
              if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
              if (query && listed[0] && !event.ctrlKey && !event.metaKey) choose(listed[0]);
              else settle();
            }}
          />
        )}
      </Combobox>
      {query && matches.length === 0 && (
        <p className="mt-1 text-faint text-sm">No match among {formatCount(options.length, "option")}</p>
      )}
    </div>
  );
}
