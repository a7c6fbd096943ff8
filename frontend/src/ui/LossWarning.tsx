import { clsx } from "clsx";
import { Button } from "./Button";

interface LossWarningProps {
  cause: string;
  label: string;
  onDiscard: () => void;
  className?: string;
}

/** Stands between a stray key and the loss of what was typed. */
export function LossWarning({ cause, label, onDiscard, className }: LossWarningProps) {
  return (
    <div role="alert" className={clsx("flex shrink-0 items-center gap-2 bg-warn-soft py-2", className)}>
      <span className="flex-1 text-warn">{cause} would lose what you entered.</span>
      <Button size="sm" onClick={onDiscard}>
        {label}
      </Button>
    </div>
  );
}
