import { useAction } from "@/state/actions";
import { useSavedServers } from "@/state/servers";
import { chooseFileToImport, importInstalled, startExport, startTap, useTransfer } from "@/state/transfer";
import { ExportDialog } from "./ExportDialog";
import { ImportDialog } from "./ImportDialog";

/** The dialogs that import and export servers, and their actions. Mounted once. */
export function TransferDialogs() {
  const { sources, exporting } = useTransfer();
  const [source] = sources;
  const names = useSavedServers().map((server) => server.name);

  useAction("importFile", chooseFileToImport);
  useAction("importInstalled", importInstalled);
  useAction("exportServers", () => startExport(names), names.length > 0);
  useAction("tapServers", () => startTap(names), names.length > 0);

  return (
    <>
      {exporting && <ExportDialog names={names} initial={exporting.names} tapped={exporting.tapped} />}
      {source && <ImportDialog key={source.path + source.text} source={source} />}
    </>
  );
}
