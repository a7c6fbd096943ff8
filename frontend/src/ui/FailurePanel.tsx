import { ArrowDownUp, Lightbulb, RotateCw, Unplug } from "lucide-react";
import { createContext, type ReactNode, use } from "react";
import { Badge } from "./Badge";
import { Button } from "./Button";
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
    <div role="alert" className="flex max-w-3xl gap-3">
      <span className="flex size-7 shrink-0 items-center justify-center rounded-md bg-danger-soft text-danger">
        <Unplug size={15} aria-hidden />
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-3 pt-1">
        <div className="flex flex-col gap-1.5">
          <p className="font-medium wrap-anywhere first-letter:uppercase">
            <Visible text={message} />
          </p>
          <p className="flex items-start gap-2">
            {stage && <Badge tone="danger">Stage: {stage}</Badge>}
            <span className="mono min-w-0 text-muted wrap-anywhere">
              <Visible text={target} />
            </span>
          </p>
        </div>
        {evidence && (
          <pre className="mono rounded-md border bg-panel px-3 py-2 whitespace-pre-wrap text-muted wrap-anywhere">
            <Visible text={evidence} />
          </pre>
        )}
        {hint && (
          <p className="flex gap-2 text-muted">
            <Lightbulb size={14} aria-hidden className="mt-[3px] shrink-0 text-faint" />
            <span className="min-w-0 wrap-anywhere">
              <Visible text={hint} />
            </span>
          </p>
        )}
        <div className="flex flex-wrap gap-2 empty:hidden">
          {onRetry && (
            <Button icon={RotateCw} onClick={() => onRetry()}>
              Retry
            </Button>
          )}
          {children}
          {showWireLog && (
            <Button variant="ghost" icon={ArrowDownUp} onClick={() => showWireLog()}>
              Show the wire log
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}
