import { useId, useState } from "react";
import { ApiError, api } from "@/api";
import { useFlowList } from "@/state/flows";
import { useLive } from "@/state/live";
import { finishSaving, type Saving, stopSaving, useSaving } from "@/state/saved";
import {
  Button,
  Dialog,
  DialogFooter,
  errorMessage,
  formatCount,
  Input,
  Options,
  Select,
  useSubmit,
  Visible,
} from "@/ui";
import { FolderField } from "./FolderField";
import { Outsider } from "./Outsider";
import { StepList } from "./StepList";

/** Asks which flow the calls that are being saved should go to. */
export function SaveDialog() {
  const saving = useSaving((state) => state.saving);
  return saving ? <Destination saving={saving} /> : null;
}

function freeName(wanted: string, taken: string[]): string {
  let name = wanted;
  for (let suffix = 2; taken.includes(name); suffix++) name = `${wanted}-${suffix}`;
  return name;
}

function Destination({ saving }: { saving: Saving }) {
  const id = useId();
  const { data: list, error } = useFlowList();
  const [path, setPath] = useState("");
  const [typedName, setName] = useState<string>();
  const [typedFolder, setFolder] = useState("");

  const [outsider, setOutsider] = useState("");
  const labels = saving.steps.map(({ request }) => request.server);
  const names = useLive(api.NamesInProject, [labels], { topic: ["project", "servers"] }).data ?? [];

  const flows = list?.flows ?? [];
  const name =
    typedName ??
    freeName(
      saving.name,
      flows.map((flow) => flow.name),
    );
  const folder = list?.folder || typedFolder.trim();
  const save = async () => {
    if (!list?.folder) await api.SetFlowFolder(folder);
    try {
      await finishSaving({ ...saving, name }, path);
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "notInProject")) throw error;
      const first = (await api.NamesInProject(labels)).find(({ name }) => !name);
      if (!first) throw error;
      setOutsider(first.label);
    }
  };
  const { submit, busy, refusal, setRefusal } = useSubmit(save);
  if (!list && !error) return null;

  const refuse = (reason: unknown) => setRefusal(errorMessage(reason));
  const mend = async (remedy: () => Promise<boolean>) => {
    setOutsider("");
    setRefusal("");
    if (await remedy().catch(refuse)) await save().catch(refuse);
  };
  const chooseAgain = async (server: string) => {
    await api.TakeFor(server, "");
    const [now] = await api.NamesInProject([server]);
    if (!now?.name) setOutsider(server);
  };
  const label = (field: string) => (
    <label htmlFor={id + field} className="text-muted leading-7">
      {field}
    </label>
  );

  const { length } = saving.steps;
  return (
    <Dialog
      title={length > 1 ? `Save ${formatCount(length, "call")} as a test` : "Save as test"}
      edited={Boolean(typedName) || (!list?.folder && typedFolder !== "")}
      onClose={stopSaving}
    >
      <form onSubmit={submit} className="flex min-h-0 flex-col">
        <div className="grid grid-cols-[3.5rem_minmax(0,1fr)] gap-x-3 gap-y-2.5 overflow-y-auto px-5 pt-2 pb-5">
          {!list?.folder && (
            <>
              {label("Folder")}
              <FolderField id={`${id}Folder`} value={typedFolder} onChange={setFolder} onRefuse={refuse} />
            </>
          )}
          {flows.length > 0 && (
            <>
              {label("Flow")}
              <Select id={`${id}Flow`} value={path} onChange={setPath}>
                <option value="">A new flow</option>
                <optgroup label="Add to the end of">
                  <Options entries={flows.map((flow) => [flow.path, flow.name])} />
                </optgroup>
              </Select>
            </>
          )}
          {!path && (
            <>
              {label("Name")}
              <div className="flex items-center gap-2">
                <Input
                  id={`${id}Name`}
                  autoFocus={Boolean(list?.folder)}
                  value={name}
                  onFocus={(event) => event.target.select()}
                  onChange={setName}
                />
                <span className="mono text-faint">.flow.yaml</span>
              </div>
            </>
          )}
          <span className="text-muted leading-7">{length > 1 ? "Steps" : "Step"}</span>
          <StepList saving={saving} names={names} />
          {saving.notes?.map((note) => (
            <Visible key={note} as="p" className="col-start-2 text-muted text-sm wrap-anywhere" text={note} />
          ))}
          {names
            .filter(({ label, name, isChosen }) => isChosen && name !== label)
            .map(({ label, name }) => (
              <p key={label} className="col-start-2 flex items-center gap-3 text-faint text-sm">
                <span className="min-w-0 flex-1 wrap-anywhere">
                  You chose to save calls to {label} as the project's server {name}.
                </span>
                <Button size="sm" disabled={busy} onClick={() => chooseAgain(label).catch(refuse)}>
                  Choose again
                </Button>
              </p>
            ))}
        </div>
        {outsider && <Outsider server={outsider} busy={busy} onMend={mend} />}
        <DialogFooter refusal={refusal || error?.message}>
          <p title={list?.folder} className="min-w-0 flex-1 truncate text-faint text-sm">
            {list?.folder && `In ${list.folder}`}
          </p>
          <Button onClick={stopSaving}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={busy || !folder || !(path || name.trim())}>
            Save
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
