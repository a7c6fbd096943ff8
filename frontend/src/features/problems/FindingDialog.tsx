import type { Finding } from "@/api";
import { documents } from "@/state/documents";
import { useServer } from "@/state/servers";
import { Dialog, Visible } from "@/ui";
import { DocumentPanel } from "@/widgets/document-view/DocumentPanel";

interface FindingDialogProps {
  server: string;
  finding: Finding;
  onClose: () => void;
}

/** Shows what is at fault where it has no tab: entries that no name leads to, or the instructions. */
export function FindingDialog({
  server,
  finding: { subject, message, entries },
  onClose,
}: FindingDialogProps) {
  const instructions = useServer(server)?.info?.instructions;
  return (
    <Dialog title={`${server}: ${subject}`} wide onClose={onClose}>
      <Visible as="p" className="shrink-0 border-b px-5 pb-3 text-muted wrap-anywhere" text={message} />
      {entries ? (
        <div className="h-96 min-h-0">
          <DocumentPanel
            heading={<p className="pl-1 text-faint text-sm">As the server listed it</p>}
            source={entries}
            reader={documents}
          />
        </div>
      ) : (
        // It scrolls, so the keyboard must reach it.
        <Visible
          as="p"
          tabIndex={0}
          className="select-text overflow-y-auto whitespace-pre-wrap px-5 py-3 wrap-anywhere"
          text={instructions}
        />
      )}
    </Dialog>
  );
}
