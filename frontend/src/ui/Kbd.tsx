import { clsx } from "clsx";
import { formatKeys } from "./keys";

/** A shortcut. `bare` drops the key cap and takes the colour of the text around it. */
export function Kbd({ keys, bare = false }: { keys: string; bare?: boolean }) {
  return (
    <kbd
      className={clsx(
        "inline-block shrink-0 font-normal font-sans text-xs whitespace-nowrap",
        !bare && "rounded border bg-panel px-1 text-muted",
      )}
    >
      {formatKeys(keys)}
    </kbd>
  );
}
