import { X } from "lucide-react";
import type { CallResult } from "@/api";
import { useCallDocuments } from "@/state/documents";
import { Alert, Badge, RetryButton, Visible } from "@/ui";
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
      <Alert icon={X}>
        <div className="flex flex-col gap-1.5">
          <Visible
            as="p"
            className="font-medium whitespace-pre-wrap wrap-anywhere"
            text={error.message || "The server gave no message."}
          />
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
        <RetryButton className="self-start" onRetry={onRetry} />
      </Alert>
    </div>
  );
}
