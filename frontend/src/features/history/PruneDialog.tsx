import { useState } from "react";
import { api } from "@/api";
import { useLive } from "@/state/live";
import { useRecordedServers } from "@/state/servers";
import {
  Button,
  Checkbox,
  Dialog,
  DialogFooter,
  formatCount,
  formatSize,
  Options,
  Select,
  toast,
  useSubmit,
} from "@/ui";

const ages = [1, 7, 30, 90, 365];
const usualAge = 30;
const dayMs = 86_400_000;

function promise(count: number | undefined): string {
  if (count === undefined) return "Counting…";
  return count === 0 ? "Delete only the wire log" : `Delete ${formatCount(count, "call")}`;
}

export function PruneDialog({ initialServer, onClose }: { initialServer: string; onClose: () => void }) {
  const [opened] = useState(Date.now);
  const [server, setServer] = useState(initialServer);
  const [days, setDays] = useState(usualAge);
  const [pinned, setPinned] = useState(false);
  const edited = server !== initialServer || days !== usualAge || pinned;
  const servers = new Set([...useRecordedServers(), initialServer].filter(Boolean));
  // Counted from the dialog's opening, so that a later call is never deleted unseen.
  const pruning = { server, until: opened - days * dayMs, pinned };
  const count = useLive(api.Prunable, [pruning], { topic: "calls", delayMs: 250 }).data;

  const { submit, busy, refusal } = useSubmit(async () => {
    const deleted = await api.Prune(pruning);
    const size = formatSize(await api.HistorySize());
    toast(`Deleted ${formatCount(deleted, "call")}. The store takes ${size}.`);
    onClose();
  });

  return (
    <Dialog title="Prune the history" edited={edited} onClose={onClose}>
      <div className="grid grid-cols-[auto_minmax(0,1fr)] items-center gap-x-4 gap-y-2.5 px-5 pb-4">
        <p className="col-span-2 pb-1 text-muted">
          Calls and the wire log around them are deleted from the disk. This cannot be undone.
        </p>
        <span className="text-muted">Age</span>
        <Select aria-label="Age" value={days} onChange={(value) => setDays(Number(value))}>
          <Options entries={ages.map((age) => [age, `Older than ${formatCount(age, "day")}`])} />
          <option value={0}>Any age</option>
        </Select>
        <span className="text-muted">Server</span>
        <Select aria-label="Server" value={server} onChange={setServer}>
          <option value="">Every server</option>
          <Options entries={[...servers].map((name) => [name, name])} />
        </Select>
        <Checkbox
          label="Delete pinned calls too"
          className="col-start-2"
          checked={pinned}
          onChange={setPinned}
        />
      </div>
      <DialogFooter refusal={refusal}>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" disabled={busy || count === undefined} onClick={submit}>
          {busy ? "Deleting…" : promise(count)}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
