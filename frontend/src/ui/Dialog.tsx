import { clsx } from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useState } from "react";
import { Button } from "./Button";
import { LossWarning } from "./LossWarning";
import { sentenceCase } from "./sentence";
import { visibleChildren } from "./Visible";

interface DialogProps {
  title: string;
  onClose: () => void;
  /** It holds input that closing would lose, so Esc and Close ask first. */
  edited?: boolean;
  /** No title bar: the children draw everything. */
  bare?: boolean;
  wide?: boolean;
  /** Room for two columns of data. */
  widest?: boolean;
  children: ReactNode;
}

/** The onCloseAutoFocus that gives the focus back to what had it at the opening. */
export function useRestoreFocus() {
  const [opener] = useState(() => document.activeElement);
  return (event: Event) => {
    event.preventDefault();
    // What was done meanwhile may have put the focus somewhere better.
    if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
  };
}

/** A modal dialog, open for as long as it is mounted. */
export function Dialog({
  title,
  onClose,
  edited = false,
  bare = false,
  wide = false,
  widest = false,
  children,
}: DialogProps) {
  const [asking, setAsking] = useState(false);
  if (asking && !edited) setAsking(false);
  const dismiss = () => (edited ? setAsking(true) : onClose());
  const restoreFocus = useRestoreFocus();
  return (
    <Radix.Root open onOpenChange={dismiss}>
      <Radix.Portal>
        {/* Radix's own overlay adds a style sheet to lock a scroll that we lack, which restyles the window. */}
        <div className="fixed inset-0 z-40 bg-scrim" />
        <Radix.Content
          aria-describedby={undefined}
          onCloseAutoFocus={restoreFocus}
          // A stray click must not throw away a filled-in form.
          onInteractOutside={(event) => bare || event.preventDefault()}
          className={clsx(
            "fixed inset-x-0 top-[10%] z-40 mx-auto flex max-h-[82%] max-w-[calc(100%-32px)] flex-col overflow-hidden rounded-xl border border-line-strong bg-raised shadow-float outline-none",
            widest ? "w-240" : wide ? "w-160" : "w-120",
          )}
        >
          <Radix.Title
            className={bare ? "sr-only" : "shrink-0 truncate pt-4 pr-12 pb-2 pl-5 font-semibold text-lg"}
          >
            {visibleChildren(title)}
          </Radix.Title>
          {children}
          {asking && (
            <LossWarning
              className="border-t px-5"
              cause="Closing"
              label="Discard and close"
              onDiscard={onClose}
            />
          )}
          {!bare && (
            <Button
              variant="ghost"
              size="sm"
              icon={X}
              aria-label="Close"
              className="absolute top-4 right-3"
              onClick={dismiss}
            />
          )}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** A dialog's buttons, below the `refusal` that says why it could not do its work. */
export function DialogFooter({ refusal, children }: { refusal?: string; children: ReactNode }) {
  return (
    <>
      {refusal && (
        <p
          role="alert"
          className={`max-h-32 shrink-0 overflow-y-auto bg-danger-soft px-5 py-2 text-danger wrap-anywhere ${sentenceCase(refusal)}`}
        >
          {visibleChildren(refusal)}
        </p>
      )}
      <div className="flex shrink-0 items-center justify-end gap-2 border-t px-5 py-3">{children}</div>
    </>
  );
}
