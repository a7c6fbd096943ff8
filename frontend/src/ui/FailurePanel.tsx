import { ArrowDownUp, Lightbulb, type LucideIcon, RotateCw, Unplug } from "lucide-react";
import { createContext, type ReactNode, use } from "react";
import { Badge } from "./Badge";
import { Button } from "./Button";
import { Verbatim } from "./notes";
import { sentenceCase } from "./sentence";
import { Visible } from "./Visible";

/** Opens the wire log, to which every failure panel leads. */
export const ShowWireLog = createContext<(() => void) | undefined>(undefined);

interface FailurePanelProps {
  failure: { stage: string; message: string; target?: string; evidence?: string; hint?: string };
  onRetry?: () => void;
  /** More buttons, after Retry. */
  children?: ReactNode;
}

/** Why a server could not be reached: the stage, the target, the evidence and the likely fix. */
export function FailurePanel({ failure, onRetry, children }: FailurePanelProps) {
  const { stage, message, target, evidence, hint } = failure;
  const showWireLog = use(ShowWireLog);
  return (
    <Alert icon={Unplug}>
      <div className="flex flex-col gap-1.5">
        <Visible as="p" className={`font-medium wrap-anywhere ${sentenceCase(message)}`} text={message} />
        <p className="flex items-start gap-2">
          {stage && <Badge tone="danger">Stage: {stage}</Badge>}
          <Visible className="mono min-w-0 text-muted wrap-anywhere" text={target} />
        </p>
      </div>
      {evidence && <Verbatim text={evidence} />}
      {hint && (
        <p className="flex gap-2 text-muted">
          <Lightbulb size={14} aria-hidden className="mt-[3px] shrink-0 text-faint" />
          <Visible className="min-w-0 wrap-anywhere" text={hint} />
        </p>
      )}
      <div className="flex flex-wrap gap-2 empty:hidden">
        <RetryButton onRetry={onRetry} />
        {children}
        {showWireLog && (
          <Button variant="ghost" icon={ArrowDownUp} onClick={() => showWireLog()}>
            Show the wire log
          </Button>
        )}
      </div>
    </Alert>
  );
}

/** Nothing, where there is no way to try again. */
export function RetryButton({ onRetry, className }: { onRetry?: () => void; className?: string }) {
  return (
    onRetry && (
      <Button icon={RotateCw} className={className} onClick={() => onRetry()}>
        Retry
      </Button>
    )
  );
}

/** A red icon beside the account of what went wrong. */
export function Alert({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }) {
  return (
    <div role="alert" className="flex max-w-3xl gap-3">
      <span className="flex size-7 shrink-0 items-center justify-center rounded-md bg-danger-soft text-danger">
        <Icon size={15} aria-hidden />
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-3 pt-1">{children}</div>
    </div>
  );
}
