import { clsx } from "clsx";
import { Textarea, type TextareaProps } from "./inputs";
import { runOnEnter } from "./keys";
import { hasLineBreak } from "./textEdits";

interface GrowingTextProps extends TextareaProps {
  long?: boolean;
  onEnter: () => void;
}

/**
 * One line that grows, so that pasted line breaks survive. Enter submits until there is a second
 * line, which Shift+Enter starts. Long text starts taller, and Enter never submits it.
 * With `wrap="off"`, only line breaks make it grow.
 */
export function GrowingText({ value, long, onEnter, onKeyDown, className, ...rest }: GrowingTextProps) {
  return (
    // An invisible copy of the text gives the box its height; WebKitGTK has no `field-sizing`.
    <div
      data-text={`${value.slice(0, 4000)} `}
      className={clsx(
        "mono relative after:invisible after:block after:max-h-56 after:overflow-hidden after:wrap-anywhere after:border after:px-2 after:py-1 after:content-[attr(data-text)]",
        rest.wrap === "off" ? "after:whitespace-pre" : "after:whitespace-pre-wrap",
        long && "after:min-h-22",
      )}
    >
      <Textarea
        rows={1}
        value={value}
        className={clsx(
          "absolute inset-0 h-full resize-none placeholder-shown:overflow-hidden placeholder-shown:whitespace-nowrap",
          className,
        )}
        onKeyDown={(event) => {
          onKeyDown?.(event);
          if (!long && !hasLineBreak(value)) runOnEnter(event.nativeEvent, onEnter);
        }}
        {...rest}
      />
    </div>
  );
}
