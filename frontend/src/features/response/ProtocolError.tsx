import { RotateCw, X } from "lucide-react";
import type { CallResult } from "@/api";
import { useCallDocuments } from "@/state/documents";
import { Badge, Button, Visible } from "@/ui";
import { DocumentView } from "@/widgets/document-view/DocumentView";

/** The codes that JSON-RPC itself defines. */
const meanings: Record<string, string> = {
  "-32700": "Parse error",
  "-32600": "Invalid request",
  "-32601": "Method not found",
  "-32602": "Invalid params",
  "-32603": "Internal error",
};

interface ProtocolErrorProps {
  error: NonNullable<CallResult["error"]>;
  onRetry?: () => void;
}

export function ProtocolError({ error, onRetry }: ProtocolErrorProps) {
  const documents = useCallDocuments();
  return (
    <div className="h-full overflow-auto p-4">
      <div role="alert" className="flex max-w-3xl gap-3">
        <span className="flex size-7 shrink-0 items-center justify-center rounded-md bg-danger-soft text-danger">
          <X size={15} aria-hidden />
        </span>
        <div className="flex min-w-0 flex-1 flex-col gap-3 pt-1">
          <div className="flex flex-col gap-1.5">
            <p className="font-medium whitespace-pre-wrap wrap-anywhere">
              <Visible text={error.message || "The server gave no message."} />
            </p>
            <p className="flex items-center gap-2 text-muted text-sm">
              <Badge tone="danger">JSON-RPC {error.code}</Badge>
              {meanings[error.code]}
            </p>
          </div>
          {error.data && (
            <div className="rounded-md border bg-panel">
              <DocumentView source={error.data} reader={documents} label="Error data" maxRows={16} />
            </div>
          )}
          {onRetry && (
            <Button icon={RotateCw} className="self-start" onClick={() => onRetry()}>
              Retry
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}
