import { Download, FolderOpen, GitCompareArrows, PenLine, RotateCw } from "lucide-react";
import type { CallSummary } from "@/api";
import { actions, useAction } from "@/state/actions";
import { showCall } from "@/state/calls";
import { useComparisons } from "@/state/environments";
import { compareCalls, exportRecording, openRecording, replayCall, useReplays } from "@/state/replay";
import { useActiveServerName } from "@/state/tabs";
import type { MenuItem } from "@/ui";
import { CompareDialog } from "./CompareDialog";
import { ReplayDialog } from "./ReplayDialog";
import { VersusDialog } from "./VersusDialog";

/** What can be done with one call of the history, or with a selection, oldest first. */
export function callActions(calls: CallSummary[]): MenuItem[] {
  const [first, second] = calls;
  if (!first) return [];
  const compare = {
    label: calls.length === 2 ? "Compare" : "Select two calls to compare",
    icon: GitCompareArrows,
    disabled: calls.length !== 2 || calls.some((call) => call.argumentsLost),
    onSelect: () => second && compareCalls(first.id, second.id),
  };
  if (second) return [compare];
  return [
    {
      label: first.isLoad ? "Replay one call" : "Replay",
      icon: RotateCw,
      disabled: first.argumentsLost,
      onSelect: () => void replayCall(first.id),
    },
    {
      label: "Edit first",
      icon: PenLine,
      disabled: first.argumentsLost,
      onSelect: () => void showCall(first),
    },
    compare,
    { label: "Export this server's calls", icon: Download, onSelect: () => exportRecording(first.server) },
  ];
}

export const recordingActions: MenuItem[] = [
  { label: actions.exportHistory.title, icon: Download, onSelect: () => exportRecording("") },
  { label: actions.openRecording.title, icon: FolderOpen, onSelect: () => void openRecording() },
];

export function CompareDialogs() {
  const { asking, comparing } = useReplays();
  const versus = useComparisons((state) => state.asking);
  const server = useActiveServerName();
  useAction("exportRecording", () => exportRecording(server ?? ""), server !== undefined);
  useAction("exportHistory", () => exportRecording(""));
  useAction("openRecording", openRecording);
  return (
    <>
      {asking && <ReplayDialog {...asking} />}
      {versus && <VersusDialog versus={versus} />}
      {comparing && <CompareDialog {...comparing} />}
    </>
  );
}
