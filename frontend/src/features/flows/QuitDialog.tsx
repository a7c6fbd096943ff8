import { create } from "zustand";
import { quit } from "@/api";
import { allDrafts, type Draft, draftId, dropDraft, useDrafts } from "@/state/flowDrafts";
import { openFlow } from "@/state/flows";
import { flowName } from "@/state/kinds";
import { Button, Dialog, DialogFooter, Visible } from "@/ui";
import { leadOf } from "./fields";

const useAsking = create(() => false);

/** Asks before a quit loses text that is not in its flow. Reports whether there is any. */
export function askAboutUnwritten(): boolean {
  useAsking.setState(allDrafts().length > 0);
  return useAsking.getState();
}

export function QuitDialog() {
  return useAsking() && <Question />;
}

function Question() {
  const drafts = Object.values(useDrafts());
  const close = () => useAsking.setState(false);
  const show = ({ path, step }: Draft) => {
    close();
    openFlow(path, step.key);
  };
  const discardAndQuit = () => {
    drafts.forEach(dropDraft);
    close();
    quit();
  };
  return (
    <Dialog title="Quit and lose what you typed?" onClose={close}>
      <ul className="flex flex-col gap-2 overflow-y-auto px-5 pt-1 pb-5">
        {drafts.map((draft) => (
          <li key={draftId(draft)} className="flex items-start gap-2">
            <p className="min-w-0 flex-1 pt-0.5 wrap-anywhere">
              {leadOf(draft.field)} <span className="mono">{draft.step.id}</span>{" "}
              <Visible text={`did not reach “${flowName(draft.path)}”.`} />
            </p>
            <Button size="sm" onClick={() => show(draft)}>
              Show
            </Button>
          </li>
        ))}
      </ul>
      <DialogFooter>
        <Button onClick={discardAndQuit}>Discard and quit</Button>
        <Button variant="primary" onClick={close}>
          Keep working
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
