import { Check, Download, ExternalLink, File } from "lucide-react";
import { useState } from "react";
import { type AppDownload, api } from "@/api";
import { documents } from "@/state/documents";
import { Button, errorMessage, formatCount, formatSize, toast, toastError, Visible, Warning } from "@/ui";
import { LinkAddress } from "@/widgets/link-address";

/** Not a dialog, with which an app could keep the window from its user. */
export function DownloadRequest({
  appId,
  download: { id, files },
}: {
  appId: string;
  download: AppDownload;
}) {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState("");
  const take = async (at: number) => {
    setBusy(true);
    setFailure("");
    try {
      const path = await api.TakeAppFile(appId, id, at);
      if (path) toast(`Saved to ${path}`);
    } catch (error) {
      setFailure(errorMessage(error));
    }
    setBusy(false);
  };
  return (
    <section
      aria-label="Download request"
      className="flex max-h-[60%] shrink-0 flex-col gap-2 overflow-y-auto border-b px-4 py-3"
    >
      <div className="flex items-center justify-between gap-2">
        <p className="font-medium">
          The app offers {files.length === 1 ? "a file" : formatCount(files.length, "file")}
        </p>
        <Button
          size="sm"
          variant="ghost"
          onClick={() => void api.DeclineAppDownload(appId, id).catch(toastError)}
        >
          {files.some(({ taken }) => taken) ? "Decline the rest" : "Decline"}
        </Button>
      </div>
      {files.map((file, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two files may have one name.
        <FileRow key={at} file={file} busy={busy} onTake={() => void take(at)} />
      ))}
      {failure && <Warning role="alert" text={failure} />}
    </section>
  );
}

interface FileRowProps {
  file: AppDownload["files"][number];
  busy: boolean;
  onTake: () => void;
}

function FileRow({ file: { name, size, uri, link, taken }, busy, onTake }: FileRowProps) {
  const origin = link ? "on the web" : uri ? "on the server" : formatSize(size);
  return (
    <>
      <div className="flex min-h-6 shrink-0 items-center gap-2">
        <File size={14} aria-hidden className="shrink-0 text-faint" />
        {/* Never cut, since its end says what kind of file it is. */}
        <Visible className="mono min-w-0 wrap-anywhere" text={name} />
        <span title={uri} className="flex-1 whitespace-nowrap text-faint text-sm">
          {origin}
        </span>
        {taken ? (
          <span className="flex items-center gap-1 px-2 text-ok text-sm">
            <Check size={12} aria-hidden />
            {link ? "Opened" : "Saved"}
          </span>
        ) : (
          <Button size="sm" icon={link ? ExternalLink : Download} disabled={busy} onClick={onTake}>
            {link ? "Open in browser" : "Save…"}
          </Button>
        )}
      </div>
      {link && <LinkAddress link={link} onCopy={documents.copy} />}
    </>
  );
}
