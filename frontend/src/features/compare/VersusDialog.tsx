import { useEffect, useState } from "react";
import { callInBoth, useComparisons, type Versus, withdrawOutdatedVersus } from "@/state/environments";
import { useServer } from "@/state/servers";
import { Button, Dialog, DialogFooter, Options, Select, Warning } from "@/ui";

const close = () => useComparisons.setState({ asking: undefined });

const warnings = {
  destructive: "This tool is marked destructive, and it really runs in both.",
  unlisted: "This tool is not among those known, so it may be destructive. It really runs in both.",
};

/** Asks in which other environment to make a call, and whether to. */
export function VersusDialog({ versus }: { versus: Versus }) {
  const { request, risk } = versus;
  const { environment, others = [] } = useServer(request.server)?.project ?? {};
  const [other, setOther] = useState(others[0] ?? "");
  useEffect(withdrawOutdatedVersus, []);
  const run = () => {
    close();
    void callInBoth(versus, other);
  };
  return (
    <Dialog title={`Run ${request.name} in two environments?`} onClose={close}>
      <div className="flex flex-col gap-3 px-5 pt-1 pb-4">
        <div className="flex items-center gap-2">
          <span className="text-muted">First in</span>
          <span className="truncate font-medium">{environment}</span>
          <span className="shrink-0 text-muted">and then in</span>
          <Select aria-label="Other environment" className="w-40" value={other} onChange={setOther}>
            <Options entries={others.map((name) => [name, name])} />
          </Select>
        </div>
        {risk && <Warning text={warnings[risk]} />}
      </div>
      <DialogFooter>
        <Button onClick={close}>Cancel</Button>
        <Button variant="primary" disabled={!other} onClick={run}>
          Run in both
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
