import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Block, Call, CallResult, Failure, Source } from "@/api";
import { readResource } from "@/state/calls";
import { useCallDocuments } from "@/state/documents";
import { Badge, EmptyState, FailurePanel, RetryButton } from "@/ui";
import { BlockView } from "@/widgets/content-blocks/BlockView";
import { ContentBlocks } from "@/widgets/content-blocks/ContentBlocks";
import { bodyOf } from "@/widgets/content-blocks/describe";
import { DocumentView } from "@/widgets/document-view/DocumentView";
import { ProtocolError } from "./ProtocolError";
import { RestartButton } from "./RestartButton";
import { ResultProblems } from "./ResultProblems";
import { soleText } from "./subjects";

const unanswered: Record<string, string> = {
  cancelled: "This call was cancelled before the server answered.",
  declined: "The sampling request was declined, which ends its call.",
  interrupted: "Patchbay closed before the server answered. The tool may have run.",
};

/** Draws a failure at the auth stage. */
export type Refusal = (callId: number, failure: Failure) => ReactNode;

/** What became of a call that has ended. */
export function ResultView({
  call,
  onRetry,
  refusal,
}: {
  call: Call;
  onRetry?: () => void;
  refusal: Refusal;
}) {
  const { summary, result, failure } = call;
  const problems = summary.method === "tools/call" && (
    <ResultProblems callId={summary.id} server={summary.server} />
  );
  if (result?.error) {
    return (
      <div className="flex h-full flex-col">
        <div className="min-h-0 flex-1">
          <ProtocolError error={result.error} onRetry={onRetry} />
        </div>
        {problems}
      </div>
    );
  }
  if (failure && summary.outcome === "failed") {
    return (
      <div className="h-full overflow-auto p-4">
        {failure.stage === "auth" ? (
          refusal(summary.id, failure)
        ) : (
          <FailurePanel failure={failure} onRetry={onRetry}>
            {["call", "discovery"].includes(failure.stage) && <RestartButton server={summary.server} />}
          </FailurePanel>
        )}
      </div>
    );
  }
  if (!result && summary.outcome === "ok")
    return <EmptyState>Sent. This message is due no reply.</EmptyState>;
  if (!result) {
    const outcome = summary.declined ? "declined" : summary.outcome;
    const remedies = (
      <div className="flex flex-wrap justify-center gap-2 empty:hidden">
        {!summary.argumentsLost && <RetryButton onRetry={onRetry} />}
        {outcome === "cancelled" && <RestartButton server={summary.server} />}
      </div>
    );
    const ending = failure?.code === "unsent" ? `${failure.message}.` : unanswered[outcome];
    return (
      <EmptyState action={remedies}>
        {ending ?? "The server did not answer."}
        {summary.argumentsLost && " Its arguments were not recorded."}
      </EmptyState>
    );
  }
  return (
    <div className="flex h-full flex-col [container-type:size]">
      {summary.outcome === "toolError" && (
        <p className="flex shrink-0 items-center gap-2 border-b bg-warn-soft px-4 py-1.5 text-sm text-warn">
          <TriangleAlert size={14} aria-hidden className="shrink-0" />
          <span className="flex-1">The tool ran and reported an error.</span>
          <Badge tone="warn" className="font-mono">
            isError
          </Badge>
        </p>
      )}
      <div className="min-h-0 flex-1 overflow-auto">
        <Content server={summary.server} result={result} />
      </div>
      {problems}
    </div>
  );
}

const structuredBlock = (source: Source): Block => ({
  kind: "json",
  name: "structuredContent",
  source,
  size: 0,
});

function Content({ server, result }: { server: string; result: CallResult }) {
  const documents = useCallDocuments();
  const sole = soleText(result);
  if (sole?.firstPage) {
    const origin = [sole.uri, sole.mimeType, sole.source.isText && "decoded from base64"]
      .filter(Boolean)
      .join(" · ");
    return (
      <div className="flex h-full flex-col">
        {origin && (
          <p title={origin} className="shrink-0 truncate px-4 pt-2 text-faint text-sm">
            <span className="mr-2 font-medium text-muted">Resource</span>
            {origin}
          </p>
        )}
        <div className="min-h-0 flex-1">
          <DocumentView source={sole.source} firstPage={sole.firstPage} reader={documents} />
        </div>
      </div>
    );
  }
  const unseen = !result.blocks.some((block) => block.mirror) && result.structured;
  const blocks = unseen ? [...result.blocks, structuredBlock(unseen)] : result.blocks;
  const [first] = blocks;
  if (!first) return <EmptyState>The result has no content. Raw shows the frame as it came.</EmptyState>;
  const read = (uri: string) => readResource(server, uri);
  if (blocks.length === 1 && bodyOf(first) === "document")
    return <BlockView block={first} reader={documents} onReadResource={read} fills />;
  return <ContentBlocks blocks={blocks} reader={documents} onReadResource={read} />;
}
