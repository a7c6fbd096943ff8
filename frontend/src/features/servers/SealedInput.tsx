import { Eye } from "lucide-react";
import { api } from "@/api";
import { withPassphrase } from "@/state/passphrase";
import { cx, IconButton, Input, toastError } from "@/ui";

const maskPattern = /\[masked:[^\]]*\]/g;

interface SealedInputProps {
  label: string;
  placeholder?: string;
  /** The name under which the server's secrets are stored. */
  savedAs: string;
  value: string;
  onChange: (value: string) => void;
}

/** A text field whose value may hold masks. Left alone they keep their secrets; Reveal fetches them. */
export function SealedInput({ label, placeholder, savedAs, value, onChange }: SealedInputProps) {
  const masks = savedAs ? value.match(maskPattern) : null;
  const reveal = async () => {
    let revealed = value;
    for (const mask of masks ?? []) {
      const secret = await withPassphrase(() => api.RevealSecret(savedAs, mask));
      if (secret === undefined) return;
      revealed = revealed.replace(mask, () => secret);
    }
    onChange(revealed);
  };
  return (
    <span className="relative flex min-w-0 flex-1">
      <Input
        aria-label={label}
        placeholder={placeholder}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        // Typing then replaces a mask, instead of breaking it.
        onFocus={(event) => masks?.[0] === value && event.target.select()}
        className={cx("mono placeholder:font-sans", masks && "truncate pr-7")}
      />
      {masks && (
        <IconButton
          icon={Eye}
          label={`Reveal ${label}`}
          className="absolute top-0.5 right-0.5"
          onClick={() => reveal().catch(toastError)}
        />
      )}
    </span>
  );
}
