import { Copy } from "lucide-react";
import type { Link } from "@/api";
import { IconButton, Visible, Warning } from "@/ui";

export const addressOf = (link: Link) => link.before + link.domain + link.after;

/** An address as a person should see it before agreeing to open it. */
export function LinkAddress({ link, onCopy }: { link: Link; onCopy: (address: string) => void }) {
  return (
    <>
      <div className="flex items-start gap-1 rounded-md border bg-panel py-1 pr-1 pl-2.5">
        <p className="mono min-w-0 flex-1 break-all py-0.5 text-muted leading-5 [unicode-bidi:bidi-override]">
          <Visible text={link.before} />
          {link.domain && (
            <mark className="rounded-sm bg-accent-soft px-0.5 font-semibold text-ink">
              <Visible text={link.domain} />
            </mark>
          )}
          <Visible text={link.after} />
        </p>
        <IconButton icon={Copy} label="Copy the address" onClick={() => onCopy(addressOf(link))} />
      </div>
      {link.warning && <Warning role="alert" text={link.warning} />}
    </>
  );
}
