import { useState } from "react";
import { api, type Suggestion } from "@/api";
import { runAction } from "@/state/actions";
import { useLive } from "@/state/live";
import { Input, matchesKeys } from "@/ui";
import { Combobox } from "@/widgets/combobox/Combobox";

interface MethodInputProps {
  value: string;
  revision: string;
  onChange: (method: string) => void;
  onPick: (suggestion: Suggestion) => void;
}

/** Takes any method, and suggests the standard ones. */
export function MethodInput({ value, revision, onChange, onPick }: MethodInputProps) {
  const [open, setOpen] = useState(false);
  const standard = useLive(api.StandardMethods, [revision], { keepPrevious: true }).data ?? [];
  // A whole name matches all.
  const part = standard.some(({ method }) => method === value) ? "" : value.trim().toLowerCase();
  const matching = standard.filter(({ method }) => method.toLowerCase().includes(part));
  const options = matching.map((suggestion) => ({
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
          onChange={onChange}
          onClick={() => setOpen(true)}
          onKeyDown={(event) => matchesKeys(event.nativeEvent, "Enter") && runAction("run")}
        />
      )}
    </Combobox>
  );
}
