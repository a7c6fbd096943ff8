import { actions, useAction } from "@/state/actions";
import { usePassphrasePrompt } from "@/state/passphrase";
import { useServer } from "@/state/servers";
import { composePlace, openTab, useActiveServerName } from "@/state/tabs";
import { Dialog } from "@/ui";
import {
  addDemo,
  connect,
  disconnect,
  isLive,
  removeServer,
  startAdding,
  startEditing,
  stopEditing,
  useEditor,
} from "./operations";
import { PassphraseDialog } from "./PassphraseDialog";
import { PasteBox } from "./PasteBox";
import { ServerForm } from "./ServerForm";

/** The dialogs about servers, and the actions on the active tab's server. Mounted once. */
export function ServerDialogs() {
  const { editing } = useEditor();
  const { prompt } = usePassphrasePrompt();
  const view = useServer(useActiveServerName());
  const live = view !== undefined && isLive(view);

  useAction("addServer", startAdding);
  useAction("addDemo", addDemo);
  useAction("editServer", () => view && startEditing(view.definition, view.name), view !== undefined);
  useAction("removeServer", () => view && removeServer(view.name), view !== undefined);
  useAction("compose", () => view && openTab(composePlace(view.name), { focus: true }), view !== undefined);
  useAction("connect", () => view && connect(view.name), view !== undefined && !live);
  useAction("disconnect", () => view && disconnect(view.name), live);

  return (
    <>
      {editing === "paste" ? (
        <Dialog title={actions.addServer.title} wide onClose={stopEditing}>
          <div className="overflow-y-auto px-5 pb-4">
            <p className="mb-3 text-muted">Paste the command that starts it, or its URL.</p>
            <PasteBox />
          </div>
        </Dialog>
      ) : (
        editing && <ServerForm initial={editing.server} previousName={editing.previousName} />
      )}
      {prompt && <PassphraseDialog prompt={prompt} />}
    </>
  );
}
