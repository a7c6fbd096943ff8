import type { ComponentProps } from "react";
import { cx, formatCount, Input } from "@/ui";
import { asShown, hasLineBreak } from "@/ui/textEdits";
import { useExactText } from "@/ui/useExactText";
import { isMask, keepMasksWhole } from "./masks";

export interface SecretBoxProps extends Omit<ComponentProps<"input">, "value" | "onChange" | "ref"> {
  value: string;
  onChange: (value: string) => void;
}

/** A password box cannot hold a line break, so a space stands in for each. */
const onOneLine = (value: string) => asShown(value).replaceAll("\n", " ");

/** A password box that keeps the line breaks of what is pasted into it. */
export function SecretBox({ value, onChange, onKeyDown, placeholder, className, ...rest }: SecretBoxProps) {
  // As dots, a mask would pass for the secret itself.
  const masked = isMask(value);
  const box = useExactText<HTMLInputElement>(masked ? "" : value, onChange, {
    show: onOneLine,
    adjustEdit: keepMasksWhole,
  });
  return (
    <>
      <Input
        type="password"
        className={cx("mono", className)}
        placeholder={masked ? "Hidden · type to replace" : placeholder}
        onKeyDown={(event) => {
          if (masked && (event.key === "Backspace" || event.key === "Delete")) onChange("");
          onKeyDown?.(event);
        }}
        {...rest}
        {...box}
      />
      {hasLineBreak(value) && (
        <p role="status" className="text-muted text-sm">
          Holds {formatCount(asShown(value).split("\n").length - 1, "line break")}, kept as pasted.
        </p>
      )}
    </>
  );
}
