import { Copy } from "lucide-react";
import { useState } from "react";
import { api } from "@/api";
import { documents } from "@/state/documents";
import { useLive } from "@/state/live";
import { Button, Dialog, EmptyState, formatNumber, Tabs, Visible } from "@/ui";

const views = [
  { id: "indented", label: "Request" },
  { id: "request", label: "Request as sent" },
  { id: "response", label: "Reply as sent" },
] as const;

/** Characters drawn from each end of a body. A request has its latest messages near the end. */
const reach = 50_000;

/** The exact request and reply of one turn. */
export function ExchangeDialog(props: { chatId: number; entryId: number; onClose: () => void }) {
  const { data, error } = useLive(api.ChatExchange, [props.chatId, props.entryId]);
  const [view, setView] = useState<(typeof views)[number]["id"]>("indented");
  const text = (view === "indented" ? data?.indented : data?.sent[view]) ?? "";
  const omitted = text.length - 2 * reach;
  const body = "mono px-5 py-3 whitespace-pre-wrap wrap-anywhere";
  const trailing = data && (
    <>
      <Visible
        className="mono truncate pr-2 text-faint"
        text={`${data.sent.url} → ${data.sent.status || "no answer"}`}
      />
      <Button variant="ghost" size="sm" icon={Copy} onClick={() => documents.copy(text)}>
        Copy
      </Button>
    </>
  );
  return (
    <Dialog title="Request and reply" widest onClose={props.onClose}>
      <Tabs
        label="Bodies"
        tabs={views}
        value={view}
        onChange={setView}
        trailing={trailing}
        className="h-150!"
      >
        {error && (
          <EmptyState>Nothing was sent to the model in this turn, or it is no longer kept.</EmptyState>
        )}
        {data && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: so that keys can scroll it.
          <div key={view} tabIndex={0} className="min-h-0 flex-1 overflow-y-auto">
            <Visible as="pre" className={body} text={omitted > 0 ? text.slice(0, reach) : text} />
            {omitted > 0 && (
              <>
                <p className="bg-panel px-5 py-2 text-muted">
                  {formatNumber(omitted)} characters are not drawn here. Copy has them all.
                </p>
                <Visible as="pre" className={body} text={text.slice(-reach)} />
              </>
            )}
          </div>
        )}
      </Tabs>
    </Dialog>
  );
}
