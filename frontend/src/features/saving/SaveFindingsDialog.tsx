import { useId, useState } from "react";
import { api } from "@/api";
import { type SavingFindings, stopSavingFindings, useSavingFindings, writeFindings } from "@/state/findings";
import { useFlowList } from "@/state/flows";
import { Button, Dialog, DialogFooter, errorMessage, formatCount, useSubmit } from "@/ui";
import { FolderField } from "./FolderField";
import { Outsider } from "./Outsider";

/** Asks for what saving findings still takes: a folder, or a name for their server in the project. */
export function SaveFindingsDialog() {
  const saving = useSavingFindings((state) => state.saving);
  return saving ? <Obstacles saving={saving} /> : null;
}

function Obstacles({ saving }: { saving: SavingFindings }) {
  const id = useId();
  const { data: list, error } = useFlowList();
  const [typedFolder, setFolder] = useState("");
  const folder = list?.folder || typedFolder.trim();
  const save = async () => {
    if (!list?.folder) await api.SetFlowFolder(folder);
    await writeFindings(saving);
  };
  const { submit, busy, refusal, setRefusal } = useSubmit(save);
  if (!list && !error) return null;

  const refuse = (reason: unknown) => setRefusal(errorMessage(reason));
  const mend = async (remedy: () => Promise<boolean>) => {
    setRefusal("");
    if (await remedy().catch(refuse)) await save().catch(refuse);
  };
  const { length } = saving.keys;
  return (
    <Dialog
      title={length > 1 ? `Save ${formatCount(length, "finding")} as flows` : "Save as a flow"}
      edited={!list?.folder && typedFolder !== ""}
      onClose={stopSavingFindings}
    >
      <form onSubmit={submit} className="flex min-h-0 flex-col">
        <div className="grid grid-cols-[3.5rem_minmax(0,1fr)] gap-x-3 gap-y-2.5 px-5 pb-5">
          <p className="col-span-2 text-muted">
            A finding's flow fails now, and passes once the bug is mended.
          </p>
          {!list?.folder && (
            <>
              <label htmlFor={id} className="text-muted leading-7">
                Folder
              </label>
              <FolderField id={id} value={typedFolder} onChange={setFolder} onRefuse={refuse} />
            </>
          )}
        </div>
        {saving.isOutsider && <Outsider server={saving.server} busy={busy} onMend={mend} />}
        <DialogFooter refusal={refusal || error?.message}>
          <p title={list?.folder} className="min-w-0 flex-1 truncate text-faint text-sm">
            {list?.folder && `In ${list.folder}`}
          </p>
          <Button onClick={stopSavingFindings}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={busy || !folder}>
            Save
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
