import { useEffect } from "react";
import { api, type ServerView } from "@/api";
import { useAction } from "@/state/actions";
import {
  bugsPlace,
  cancelWithTab,
  choicesFor,
  type RemotePrompt,
  startFuzz,
  useRemotePrompt,
} from "@/state/fuzz";
import { useServer } from "@/state/servers";
import { openTab, useActiveTab } from "@/state/tabs";
import { Button, Dialog, DialogFooter, toastError, Visible } from "@/ui";

/** Starts at once, unless the user should look first: at what a run would replace or end, or at allowed tools. */
async function findBugs(view: ServerView, isOnScreen: boolean) {
  openTab(bugsPlace(view.name));
  const [run, calls] = await Promise.all([api.Fuzz(view.name), api.CallsUnderWay(view.name)]);
  const wouldLose = run.findings.length > 0 || calls > 0 || view.subscriptions.length > 0;
  const isHarmless = !wouldLose && choicesFor(view).allowed.length === 0;
  if (run.state !== "running" && (isOnScreen || isHarmless)) await startFuzz(view);
}

/** The actions of Find bugs, and its question. Mounted once. */
export function FindingBugs() {
  const tab = useActiveTab();
  const view = useServer(tab?.server);
  const prompt = useRemotePrompt((state) => state.prompt);
  useAction(
    "findBugs",
    () => view && findBugs(view, tab?.kind === "bugs").catch(toastError),
    view !== undefined,
  );
  useAction("bugs", () => view && openTab(bugsPlace(view.name)), view !== undefined);
  useEffect(cancelWithTab, []);
  return prompt ? <RemoteDialog {...prompt} /> : null;
}

function RemoteDialog({ server, host, settle }: RemotePrompt) {
  return (
    <Dialog title={`Find bugs on ${host}?`} onClose={() => settle(false)}>
      <p className="px-5 pb-5 text-muted wrap-anywhere">
        <Visible className="font-medium text-ink" text={server} /> runs on another machine,{" "}
        <Visible className="mono text-ink" text={host} />. It will get two calls a second, with odd and
        invalid inputs that may crash it. Go on only if it is yours, or its owner has agreed.
      </p>
      <DialogFooter>
        <Button autoFocus onClick={() => settle(false)}>
          Cancel
        </Button>
        <Button variant="primary" onClick={() => settle(true)}>
          I may test this host
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
