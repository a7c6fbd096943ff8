import { useState } from "react";
import { runAction } from "@/state/actions";
import { Input, matchesKeys } from "@/ui";
import { Combobox } from "@/widgets/combobox/Combobox";
import { type Suggestion, suggest } from "./methods";

interface MethodInputProps {
  value: string;
  revision: string | undefined;
  onChange: (method: string) => void;
  onPick: (suggestion: Suggestion) => void;
}

/** Takes any method, and suggests the standard ones. */
export function MethodInput({ value, revision, onChange, onPick }: MethodInputProps) {
  const [open, setOpen] = useState(false);
  const options = suggest(value, revision).map((suggestion) => ({
    value: suggestion.method,
    about: suggestion.about,
    faint: suggestion.absent,
    suggestion,
  }));
  return (
    <Combobox
      label="Standard methods"
      options={options}
      open={open}
      onOpenChange={setOpen}
      onChoose={({ suggestion }) => onPick(suggestion)}
    >
      {(listProps) => (
        <Input
          {...listProps}
          role="combobox"
          aria-label="Method"
          aria-expanded={open && options.length > 0}
          placeholder="Method"
          className="mono"
          value={value}
          onChange={(event) => onChange(event.target.value)}
          onClick={() => setOpen(true)}
          onKeyDown={(event) => matchesKeys(event.nativeEvent, "Enter") && runAction("run")}
        />
      )}
    </Combobox>
  );
}
