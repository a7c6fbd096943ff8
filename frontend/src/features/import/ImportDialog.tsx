import { FileWarning, RotateCw } from "lucide-react";
import { useEffect, useState } from "react";
import { api, type ImportPreview, type ImportSource } from "@/api";
import { withPassphrase } from "@/state/passphrase";
import { closePreview } from "@/state/transfer";
import { Alert, Button, Dialog, DialogFooter, errorMessage } from "@/ui";
import { Preview } from "./Preview";

/** Reads a source again only when asked, so that what is on screen does not change under the user's choices. */
export function ImportDialog({ source }: { source: ImportSource }) {
  const [read, setRead] = useState<{ preview?: ImportPreview; problem?: string }>();
  const [edited, setEdited] = useState(false);
  const [readings, setReadings] = useState(0);
  const readAgain = () => setReadings(readings + 1);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each reading is asked for by its count.
  useEffect(() => {
    setRead(undefined);
    setEdited(false);
    withPassphrase(() => api.PreviewImport(source)).then(
      (preview) => (preview ? setRead({ preview }) : closePreview()),
      (error) => setRead({ problem: errorMessage(error) }),
    );
  }, [source, readings]);

  return (
    <Dialog title="Import servers" wide edited={edited} onClose={closePreview}>
      {read?.preview?.candidates.length ? (
        <Preview preview={read.preview} path={source.path} onEdited={setEdited} onReadAgain={readAgain} />
      ) : (
        <>
          <div className="overflow-y-auto px-5 pt-1 pb-5">
            {read?.problem ? (
              <Unreadable problem={read.problem} />
            ) : (
              <p className="text-muted">{read ? "No host on this machine lists any servers." : "Reading…"}</p>
            )}
          </div>
          <DialogFooter>
            {read && !source.text && (
              <Button icon={RotateCw} onClick={readAgain}>
                Read again
              </Button>
            )}
            <Button onClick={closePreview}>{read ? "Done" : "Cancel"}</Button>
          </DialogFooter>
        </>
      )}
    </Dialog>
  );
}

function Unreadable({ problem }: { problem: string }) {
  return (
    <Alert icon={FileWarning}>
      <div className="flex flex-col gap-1.5">
        <p className="font-medium">Nothing was imported</p>
        <p className="mono whitespace-pre-wrap text-muted wrap-anywhere">{problem}</p>
      </div>
    </Alert>
  );
}
