import { useState } from "react";
import { api } from "@/api";
import { actions, useAction } from "@/state/actions";
import { useRunPrompt } from "@/state/flowRuns";
import {
  chooseFlowFolder,
  isUnderWay,
  needFlowFolder,
  openFlow,
  useFlowList,
  useFlowRuns,
} from "@/state/flows";
import { useLayout } from "@/state/layout";
import { useProject } from "@/state/project";
import { Button, Dialog, DialogFooter, Input, toastError, useSubmit } from "@/ui";
import { runAsTyped } from "./drafts";
import { RunDialog } from "./RunDialog";

/** Carries out the actions on the folder of flows, whether or not the sidebar shows. */
export function FlowDialogs() {
  const [folder, setFolder] = useState("");
  const { prompt } = useRunPrompt();
  const paths = useFlowList().data?.flows.map((flow) => flow.path) ?? [];
  const busy = useFlowRuns().some(isUnderWay);
  const runAll = () => {
    useLayout.setState({ sidebar: true, flows: true });
    return runAsTyped(paths);
  };

  useAction("flowFolder", () => chooseFlowFolder().catch(toastError), !useProject());
  useAction("newFlow", () => needFlowFolder().then(setFolder, toastError));
  useAction("runFolder", runAll, paths.length > 0 && !busy);

  // A prompt that takes another's place must not inherit its fields.
  if (prompt) return <RunDialog key={JSON.stringify(prompt)} prompt={prompt} />;
  return folder && <NewFlow folder={folder} onClose={() => setFolder("")} />;
}

function NewFlow({ folder, onClose }: { folder: string; onClose: () => void }) {
  const [name, setName] = useState("");
  const { submit, refusal } = useSubmit(() => api.NewFlow(name, []).then(openFlow).then(onClose));
  return (
    <Dialog title={actions.newFlow.title} edited={name !== ""} onClose={onClose}>
      <form onSubmit={submit}>
        <div className="flex flex-col gap-2 px-5 pt-1 pb-5">
          <Input aria-label="Name" placeholder="Name" required value={name} onChange={setName} />
          <p className="text-faint text-sm wrap-anywhere">
            It is saved as <span className="mono">{name.trim() || "NAME"}.flow.yaml</span> in {folder}
          </p>
        </div>
        <DialogFooter refusal={refusal}>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary">
            Create
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
