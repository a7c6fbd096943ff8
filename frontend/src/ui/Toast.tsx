import { CircleAlert, X } from "lucide-react";
import { Toast as Radix } from "radix-ui";
import { useLayoutEffect, useState } from "react";
import { create } from "zustand";
import { Button } from "./Button";
import { sentenceCase } from "./sentence";
import { Visible } from "./Visible";

interface Notice {
  id: number;
  message: string;
  /** It replaces an earlier notice on the same subject, which is no longer true. */
  subject?: string;
  failed?: boolean;
  /** It tells of work under way, so no timer takes it away. */
  working?: boolean;
  /** The user needs all of it, so it scrolls in place of being cut. */
  whole?: boolean;
  action?: { label: string; run: () => void };
}

const useNotices = create<Notice[]>(() => []);
let lastId = 0;

const subjectOf = ({ subject, message }: Notice) => subject ?? message;

function show(content: Omit<Notice, "id">) {
  const notice = { id: ++lastId, ...content };
  useNotices.setState(
    (all) => [...all.filter((old) => subjectOf(old) !== subjectOf(notice)).slice(-3), notice],
    true,
  );
  return notice.id;
}

export function toast(
  message: string,
  options: Pick<Notice, "subject" | "failed" | "whole" | "action"> = {},
) {
  show({ message, ...options });
}

/** Shows a message for as long as some work takes. */
export function toastWhile<T>(message: string, work: Promise<T>): Promise<T> {
  const id = show({ message, working: true });
  return work.finally(() => dismiss(id));
}

/** Longer for what has to be read or acted on. */
function duration({ message, failed, working, action }: Omit<Notice, "id">) {
  if (working) return Number.POSITIVE_INFINITY;
  return failed || action || message.length > 80 ? 12_000 : 3_000;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `catch` for work that has no place of its own to show a failure. */
export function toastError(error: unknown) {
  toast(errorMessage(error), { failed: true });
}

const dismiss = (id: number) => useNotices.setState((all) => all.filter((old) => old.id !== id), true);

const gap = 8;

/** Lifts the stack above each element with `data-clear-of-toasts` that it would cover, as far as the window lets it. */
function keepClear(stack: HTMLElement) {
  stack.style.translate = "";
  const { left, right, top, bottom } = stack.getBoundingClientRect();
  const lowestFirst = [...document.querySelectorAll("[data-clear-of-toasts]")]
    .map((element) => element.getBoundingClientRect())
    .filter((box) => box.left < right && box.right > left)
    .sort((a, b) => b.bottom - a.bottom);
  let lift = 0;
  for (const box of lowestFirst) {
    if (box.top < bottom - lift && box.bottom > top - lift) lift = bottom - box.top + gap;
  }
  stack.style.translate = `0 ${-Math.max(0, Math.min(lift, top - gap))}px`;
}

export function Toaster() {
  const notices = useNotices();
  const [stack, setStack] = useState<HTMLElement | null>(null);
  useLayoutEffect(() => {
    if (!stack || notices.length === 0) return;
    keepClear(stack);
    // Nothing tells of a control that comes or moves beneath it.
    const timer = setInterval(keepClear, 100, stack);
    return () => clearInterval(timer);
  }, [stack, notices]);
  return (
    <Radix.Provider>
      {notices.map(({ id, message, failed, working, whole, action }) => (
        <Radix.Root
          key={id}
          duration={duration({ message, failed, working, action })}
          onOpenChange={() => dismiss(id)}
          className="pointer-events-auto flex items-center gap-2 rounded-lg border border-line-strong bg-raised py-1.5 pr-1.5 pl-3 shadow-float"
        >
          {failed && <CircleAlert size={14} aria-hidden className="shrink-0 text-danger" />}
          <Radix.Description
            className={`min-w-0 flex-1 wrap-anywhere ${whole ? "max-h-72 overflow-y-auto" : "line-clamp-6"}`}
          >
            <Visible as="p" className={sentenceCase(message)} text={message} />
          </Radix.Description>
          {action && (
            <Radix.Action asChild altText={action.label}>
              <Button size="sm" onClick={action.run}>
                {action.label}
              </Button>
            </Radix.Action>
          )}
          <Radix.Close asChild>
            <Button variant="ghost" size="sm" icon={X} aria-label="Dismiss" />
          </Radix.Close>
        </Radix.Root>
      ))}
      <Radix.Viewport
        ref={setStack}
        className="fixed right-3 bottom-10 z-50 flex w-88 flex-col gap-2 outline-none"
      />
    </Radix.Provider>
  );
}
