import { Copy, Eye, EyeOff } from "lucide-react";
import { useState } from "react";
import { api, type HiddenValue } from "@/api";
import { documents } from "@/state/documents";
import { withPassphrase } from "@/state/passphrase";
import { Button, cx, IconButton, repeatable, toastError, Visible } from "@/ui";

export const ROW_HEIGHT = 28;

/** Copy gives all of a longer value. */
const LONGEST_SHOWN = 4000;

interface HiddenRowProps {
  callId: number;
  value: HiddenValue;
  onNotSecret: () => void;
}

/** One masked value. It reaches the page only when the user reveals or copies it. */
export function HiddenRow({ callId, value: { tag, name, mask, kept }, onNotSecret }: HiddenRowProps) {
  const [revealed, setRevealed] = useState<string>();
  const hidden = revealed === undefined;
  const withValue = (use: (value: string) => void) =>
    withPassphrase(() => api.RevealHidden(callId, tag).then(use)).catch(toastError);
  // The tag tells which of the masks on screen this is.
  const shown = revealed?.slice(0, LONGEST_SHOWN) ?? `•••••• ${tag}`;
  return (
    // biome-ignore lint/a11y/useSemanticElements: the paged list around it is no <ul>.
    <div role="listitem" style={{ height: ROW_HEIGHT }} className="flex items-center gap-0.5 pr-2 pl-8.5">
      <Visible
        title={name}
        className="mono w-[22%] max-w-48 min-w-24 shrink-0 truncate font-medium"
        text={name}
      />
      {kept ? (
        <>
          <Button
            variant="ghost"
            size="sm"
            icon={hidden ? Eye : EyeOff}
            aria-label={`${hidden ? "Reveal" : "Hide"} ${name}`}
            className="w-18 justify-start!"
            {...repeatable}
            onClick={() => (hidden ? withValue(setRevealed) : setRevealed(undefined))}
          >
            {hidden ? "Reveal" : "Hide"}
          </Button>
          <IconButton icon={Copy} label={`Copy ${name}`} onClick={() => withValue(documents.copy)} />
        </>
      ) : (
        <span className="w-24.5 shrink-0 px-2 text-faint">Not kept</span>
      )}
      <Button size="sm" className="mx-1 max-h-5.5" aria-label={`Not a secret: ${name}`} onClick={onNotSecret}>
        Not a secret
      </Button>
      {/* Last, because a toast covers the end of the row. */}
      <span
        title={hidden ? mask : shown}
        className={cx("mono min-w-0 flex-1 truncate px-2", hidden && "text-faint")}
      >
        <Visible text={shown} />
      </span>
    </div>
  );
}
