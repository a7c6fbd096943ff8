import { Eye, EyeOff, Lock, Undo2 } from "lucide-react";
import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useId, useRef, useState } from "react";
import { Button, cx, GrowingText, matchesKeys, toastError, useStable } from "@/ui";
import { asShown, hasLineBreak } from "@/ui/textEdits";
import { isMask, keepMasksWhole, overWholeMasks } from "@/widgets/exact-text/masks";
import { MaskMarks } from "./MaskMarks";
import { useSavedSecrets } from "./useSavedSecrets";

export interface SealedInputProps {
  label: string;
  placeholder?: string;
  className?: string;
  value: string;
  onChange: (value: string) => void;
  /** A button of the caller's, at the end of the field. It is given the way to set the value. */
  action?: (setValue: (value: string) => void) => ReactNode;
}

/** The field for a setting's value, which may have several lines, and masks that stand for saved secrets. */
export function SealedInput({ label, placeholder, className, value, onChange, action }: SealedInputProps) {
  const hintId = useId();
  const { masked, loss, change, restore, fetchRevealed } = useSavedSecrets(value, onChange);
  // A mask whose surroundings were just deleted stays as text, so that the next key does not replace it.
  const [typing, setTyping] = useState(false);
  const hidden = masked && isMask(value) && !typing;
  const multiline = hasLineBreak(value);
  const box = useRef<HTMLTextAreaElement>(null);
  const edit = (edited: string) => {
    setTyping(true);
    change(edited);
  };

  const showRevealed = useStable((asked: string, revealed?: string) => {
    // While the secret was fetched, the value may have been edited or its row removed.
    if (revealed === undefined || asked !== value || !box.current) return;
    change(revealed, true);
    box.current.focus();
  });
  const reveal = () => fetchRevealed().then((revealed) => showRevealed(value, revealed), toastError);

  const goBack = () => {
    setTyping(false);
    restore();
    box.current?.focus();
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (hidden && (event.key === "Backspace" || event.key === "Delete")) change("");
    // The box's own undo knows nothing of a mask that was taken out for it.
    if (loss && (value === loss.after || value === "") && matchesKeys(event.nativeEvent, "Mod+Z")) {
      event.preventDefault();
      goBack();
    }
  };

  return (
    <div className={cx("min-w-0 flex-1", className)}>
      <div
        className={cx(
          "flex items-start rounded-md inset-ring inset-ring-line-strong -outline-offset-1 outline-accent has-[textarea:focus]:outline-2",
          hidden ? "bg-hover" : "bg-field",
        )}
      >
        {/* At the smaller size, a line of a PEM key fits. */}
        <div className={cx("relative min-w-0 flex-1", multiline && "*:text-xs *:leading-4.5")}>
          {hidden && <Lock size={12} aria-hidden className="absolute top-2 left-2.5 text-muted" />}
          {masked && !hidden && <MaskMarks box={box} text={asShown(value)} wraps={multiline} />}
          <GrowingText
            ref={box}
            value={hidden ? "" : value}
            onChange={edit}
            adjustEdit={keepMasksWhole}
            aria-label={label}
            aria-describedby={masked ? hintId : undefined}
            placeholder={hidden ? "Hidden" : placeholder}
            wrap={multiline ? "soft" : "off"}
            className={cx(
              // A clear border stands in for padding, which scrolled text would run over.
              "border-x-9! border-transparent! px-0! bg-transparent! outline-none placeholder:font-sans",
              !multiline && "overflow-hidden",
              hidden && "indent-5 placeholder:text-muted",
            )}
            onEnter={() => box.current?.form?.requestSubmit()}
            onKeyDown={onKeyDown}
            onBlur={() => setTyping(false)}
            onCopy={selectWholeMasks}
            onCut={selectWholeMasks}
            onDragStart={(event) => masked && event.preventDefault()}
          />
        </div>
        {masked && (
          <Button
            variant="ghost"
            size="sm"
            icon={Eye}
            aria-label={`Reveal ${label}`}
            className="m-0.5"
            onClick={() => reveal()}
          >
            Reveal
          </Button>
        )}
        {action?.(change)}
      </div>
      <span id={hintId} hidden>
        {hidden
          ? "A saved secret. Typing replaces it."
          : "Holds a saved secret. Editing its mask replaces it."}
      </span>
      {loss && <WayBack label={label} revealed={loss.revealed && value === loss.after} onClick={goBack} />}
    </div>
  );
}

/** Keeps part of a mask off the clipboard. */
function selectWholeMasks({ currentTarget: box }: SyntheticEvent<HTMLTextAreaElement>) {
  if (box.selectionStart === box.selectionEnd) return;
  const { start, end } = overWholeMasks(box.value, { start: box.selectionStart, end: box.selectionEnd });
  box.setSelectionRange(start, end);
}

function WayBack({ label, revealed, onClick }: { label: string; revealed: boolean; onClick: () => void }) {
  return (
    <p className="flex items-center justify-between pt-0.5 pr-0.5 pl-2 text-faint text-sm">
      <span role="status">{revealed ? "Secret revealed" : "Secret changed"}</span>
      <Button
        variant="ghost"
        size="sm"
        icon={revealed ? EyeOff : Undo2}
        aria-label={revealed ? `Hide ${label}` : `Restore the saved secret in ${label}`}
        onClick={() => onClick()}
      >
        {revealed ? "Hide" : "Restore"}
      </Button>
    </p>
  );
}
