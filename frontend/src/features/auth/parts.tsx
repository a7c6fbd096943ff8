import { ChevronRight, Copy, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/api";
import { IconButton, sentenceCase, toast, toastError, Visible } from "@/ui";

/** One line of data, cut to fit, with a button that copies all of it. */
export function Copyable({ noun, text }: { noun: string; text: string }) {
  const copy = () => api.CopyText(text).then(() => toast(`Copied the ${noun}`), toastError);
  return (
    <div className="flex h-7 min-w-0 items-center gap-1 rounded-md border bg-panel pr-0.5 pl-2">
      <Visible as="code" className="mono min-w-0 flex-1 truncate text-muted select-all" text={text} />
      <IconButton icon={Copy} label={`Copy the ${noun}`} onClick={copy} />
    </div>
  );
}

export function Notice({ message, hint }: { message: string; hint?: string }) {
  return (
    <div role="alert" className="flex gap-2 rounded-md bg-warn-soft px-3 py-2 wrap-anywhere">
      <TriangleAlert size={14} aria-hidden className="mt-[3px] shrink-0 text-warn" />
      <div className="min-w-0">
        <Visible as="p" className={`text-warn ${sentenceCase(message)}`} text={message} />
        {hint && <p className="text-muted">{forWindow(hint)}</p>}
      </div>
    </div>
  );
}

export function Fold({ label, note, children }: { label: string; note?: string; children: ReactNode }) {
  return (
    <details className="group/fold min-w-0">
      <summary className="flex h-6 w-fit cursor-default list-none items-center gap-1.5 rounded text-muted select-none hover:text-ink">
        <ChevronRight size={13} aria-hidden className="text-faint group-open/fold:rotate-90" />
        {label}
        {note && <span className="text-faint text-sm">{note}</span>}
      </summary>
      <div className="pt-1 pb-2 pl-[19px]">{children}</div>
    </details>
  );
}

/** Hints name commands and flags in brackets, for which the window has buttons. */
export const forWindow = (hint: string) => hint.replace(/ \((?:patchbay |--)[^)]*\)/g, "");
