import { useEffect, useState } from "react";
import type { Server } from "@/api";
import { actions, useAction } from "@/state/actions";
import { copyDocs, saveDocs } from "@/state/describe";
import { usePassphrasePrompt } from "@/state/passphrase";
import {
  addDemo,
  connect,
  disconnect,
  editSavedServer,
  forgetNamesakesDrafts,
  isLive,
  removeServer,
  startAdding,
  stopEditing,
  useEditor,
} from "@/state/serverActions";
import { useServer } from "@/state/servers";
import { useStartPrompt } from "@/state/starting";
import { composePlace, openTab, useActiveServerName } from "@/state/tabs";
import { useTransfer } from "@/state/transfer";
import { Dialog } from "@/ui";
import { ImportOffers } from "./Offers";
import { PassphraseDialog } from "./PassphraseDialog";
import { PasteBox } from "./PasteBox";
import { ServerForm } from "./ServerForm";
import { StartDialog } from "./StartDialog";
import { SavedAs } from "./useSavedSecrets";

/** The dialogs about servers, and the actions on the active tab's server. Mounted once. */
export function ServerDialogs() {
  const { editing } = useEditor();
  const { prompt } = usePassphrasePrompt();
  const starting = useStartPrompt().prompt;
  const view = useServer(useActiveServerName());
  const isSaved = view !== undefined && !view.project;
  const live = view !== undefined && isLive(view);

  useEffect(forgetNamesakesDrafts, []);
  useAction("addServer", startAdding);
  useAction("addDemo", addDemo);
  useAction("editServer", () => view && editSavedServer(view.name), isSaved);
  useAction("removeServer", () => view && removeServer(view.name), isSaved);
  useAction("compose", () => view && openTab(composePlace(view.name), { focus: true }), view !== undefined);
  useAction("connect", () => view && connect(view.name), view !== undefined && !live);
  useAction("disconnect", () => view && disconnect(view.name), live);
  useAction("copyDocs", () => view && copyDocs(view.name), view?.status === "connected");
  useAction("saveDocs", () => view && saveDocs(view.name), view?.status === "connected");

  return (
    <>
      {editing === "paste" ? (
        <PasteDialog />
      ) : (
        editing && <EditDialog initial={editing.server} previousName={editing.previousName} />
      )}
      {starting && <StartDialog key={starting.definition.name} prompt={starting} />}
      {prompt && <PassphraseDialog prompt={prompt} />}
    </>
  );
}

function EditDialog({ initial, previousName }: { initial: Server; previousName: string }) {
  const [atFirst] = useState(useServer(previousName));
  return (
    <SavedAs value={atFirst}>
      <ServerForm initial={initial} previousName={previousName} atFirst={atFirst} />
    </SavedAs>
  );
}

function PasteDialog() {
  const [text, setText] = useState("");
  const edited = text.trim() !== "";
  const importing = useTransfer(({ sources }) => sources.length > 0);
  // The preview of an import takes the box's place, and a box with text comes back after it.
  useEffect(() => {
    if (importing && !edited) stopEditing();
  }, [importing, edited]);

  if (importing) return null;
  return (
    <Dialog title={actions.addServer.title} wide edited={edited} onClose={stopEditing}>
      <div className="flex flex-col overflow-x-hidden overflow-y-auto px-5 pb-3">
        <p className="mb-3 text-muted">Paste the command that starts it, its URL, or a config.</p>
        <PasteBox initial={text} onEdit={setText} />
        <hr className="mt-4 mb-2" />
        <ImportOffers />
      </div>
    </Dialog>
  );
}
