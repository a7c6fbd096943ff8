import { Sparkles } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { api, type Flow, type FlowStep } from "@/api";
import { type Draft, draftAt, keepDraft } from "@/state/flowDrafts";
import { connectPeer } from "@/state/flowRuns";
import { localServer, openFlow, selectStep, undoFlow } from "@/state/flows";
import { showModels, useModels } from "@/state/models";
import { withPassphrase } from "@/state/passphrase";
import { Button, Dialog, DialogFooter, formatCount, Options, Select, toast, useSubmit } from "@/ui";
import { writeDraft } from "./drafts";

/** Offers to have a model write cases: for a step's server, or for any in the flow. */
export function DraftCases({ flow, step }: { flow: Flow; step?: FlowStep }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button size="sm" variant="ghost" icon={Sparkles} onClick={() => setOpen(true)}>
        Draft cases
      </Button>
      {open && <DraftDialog flow={flow} steps={step ? [step] : flow.steps} onClose={() => setOpen(false)} />}
    </>
  );
}

/** Adds what a model has written, even if it was stopped or failed part of the way. It throws if there is nothing. */
async function addDrafts(path: string, server: string, drafted: Awaited<ReturnType<typeof api.DraftCases>>) {
  const { drafts, unusable, stopped, failure } = drafted;
  const lack =
    failure?.message ??
    (unusable.length > 0 ? `The model wrote no usable prompt for ${unusable.join(", ")}.` : "");
  if (drafts.length === 0 && stopped) return;
  if (drafts.length === 0)
    throw new Error(lack || "Every tool has a case already, in this flow or in another of the folder.");
  // They have cost time and money, so they wait like typed text if the file cannot take them. No step has this key.
  const step = { key: -Date.now(), id: server, peer: server, name: server };
  const unwritten: Draft = { path, step, field: "drafted", text: JSON.stringify(drafts) };
  keepDraft(unwritten);
  await writeDraft(unwritten);
  const count = formatCount(drafts.length, "model-written case");
  if (draftAt(unwritten))
    return void toast(`Kept ${count}, which the flow cannot take yet. ${lack}`.trim(), {
      action: { label: "Show", run: () => openFlow(path) },
    });
  const { revision, steps } = await api.Flow(path);
  selectStep(path, steps.at(-1)?.id);
  const undo = async () => {
    if ((await api.Flow(path)).revision === revision) await undoFlow(path, -1);
    else toast("The flow has been edited since. Remove the step instead.", { failed: true });
  };
  toast(`Added ${count}. ${lack}`.trim(), {
    action: { label: "Undo", run: undo },
  });
}

export function DraftDialog({
  flow,
  steps,
  onClose,
}: {
  flow: Flow;
  steps: FlowStep[];
  onClose: () => void;
}) {
  const models = useModels()?.map(({ name }) => name) ?? [];
  const servers = new Map(
    steps
      .filter(({ peer, server }) => peer && server !== localServer)
      .map(({ peer, server }) => [peer, server]),
  );
  const [chosenModel, setModel] = useState("");
  const [peer, setPeer] = useState([...servers.keys()][0] ?? "");
  const model = models.includes(chosenModel) ? chosenModel : models[0];
  const isStopped = useRef(false);
  const stop = () => {
    isStopped.current = true;
    void api.StopDrafting();
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: no model goes on once the dialog has closed
  useEffect(() => stop, []);
  const { submit, busy, refusal, setRefusal } = useSubmit(async () => {
    isStopped.current = false;
    setRefusal("");
    if (!model || !(await connectPeer(flow, peer)) || isStopped.current) return;
    const drafted = await withPassphrase(() => api.DraftCases(flow.path, peer, model));
    if (drafted) await addDrafts(flow.path, peer, drafted).then(onClose);
  });
  return (
    <Dialog title="Draft cases" onClose={onClose}>
      <form onSubmit={submit}>
        <div className="grid grid-cols-[3.5rem_minmax(0,1fr)] items-center gap-x-3 gap-y-2.5 px-5 pt-1 pb-5">
          <p className="col-span-2 text-muted">
            A model writes one prompt for each tool that no eval expects yet. It is sent those tools'
            definitions, and calls none. The cases go into a new step, marked model-written.
          </p>
          <span className="text-muted">Server</span>
          <Select aria-label="Server" disabled={busy} value={peer} onChange={setPeer}>
            <Options entries={[...servers]} />
          </Select>
          <span className="text-muted">Model</span>
          {model ? (
            <Select aria-label="Model" disabled={busy} value={model} onChange={setModel}>
              <Options entries={models.map((name) => [name, name])} />
            </Select>
          ) : (
            <Button className="justify-self-start" onClick={() => showModels(setModel)}>
              Add a model
            </Button>
          )}
        </div>
        <DialogFooter refusal={refusal}>
          <p role="status" className="min-w-0 flex-1 text-faint text-sm">
            {busy && "Writing. Stop keeps those that are done."}
          </p>
          <Button onClick={busy ? stop : onClose}>{busy ? "Stop" : "Cancel"}</Button>
          <Button type="submit" variant="primary" disabled={busy || !model || !peer}>
            Draft
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
