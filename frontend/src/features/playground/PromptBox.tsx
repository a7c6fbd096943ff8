import { ArrowUp, Square } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { buttonProps, useAction } from "@/state/actions";
import { useDraft } from "@/state/drafts";
import type { Tab } from "@/state/tabs";
import { Button, GrowingText, sentenceCase, Visible } from "@/ui";

interface PromptBoxProps {
  tab: Tab;
  ready: boolean;
  running: boolean;
  refusal: string;
  onSend: () => void;
  /** What the prompt is sent with. */
  children: ReactNode;
}

export function PromptBox({ tab, ready, running, refusal, onSend, children }: PromptBoxProps) {
  const [text, setText] = useDraft(tab);
  const maySend = ready && Boolean(text?.trim());
  useAction("run", onSend, maySend);

  const box = useRef<HTMLTextAreaElement>(null);
  const isLoaded = text !== undefined;
  useEffect(() => {
    // After a dialog that is closing has let go of the focus.
    const frame = requestAnimationFrame(() => {
      if (isLoaded && !document.activeElement?.closest(":read-write, [role=dialog]")) box.current?.focus();
    });
    return () => cancelAnimationFrame(frame);
  }, [isLoaded]);

  return (
    <div data-clear-of-toasts className="shrink-0 border-t">
      {refusal && (
        <p
          role="alert"
          className={`bg-danger-soft px-4 py-2 text-danger wrap-anywhere ${sentenceCase(refusal)}`}
        >
          <Visible text={refusal} />
        </p>
      )}
      <div className="@container flex flex-col gap-2 px-4 py-3">
        <div className="flex items-end gap-2">
          <div className="min-w-0 flex-1 *:font-sans *:text-base *:leading-5">
            <GrowingText
              ref={box}
              aria-label="Prompt"
              placeholder="Ask the model"
              readOnly={!isLoaded}
              value={text ?? ""}
              onChange={setText}
              onEnter={() => maySend && onSend()}
            />
          </div>
          <Button
            variant={running ? "secondary" : "primary"}
            icon={running ? Square : ArrowUp}
            className="h-7.5! w-30"
            disabled={!running && !maySend}
            {...buttonProps(running ? "cancel" : "run")}
          >
            {running ? "Stop" : "Send"}
          </Button>
        </div>
        {children}
      </div>
    </div>
  );
}
