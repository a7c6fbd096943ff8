import { Power } from "lucide-react";
import { api } from "@/api";
import { useLive } from "@/state/live";
import { withServer } from "@/state/starting";
import { Button, toast, toastError, useSubmit } from "@/ui";

const words = {
  process: { offer: "Restart the server", busy: "Restarting…", done: "Restarted" },
  remote: { offer: "Reconnect", busy: "Reconnecting…", done: "Reconnected to" },
};

/** For a call left unanswered by a server that is still connected: a retry would wait on the same process. */
export function RestartButton({ server }: { server: string }) {
  // Not from the list of servers, which lacks those that a flow defines.
  const link = useLive(api.Link, [server], { topic: "servers" }).data;
  const { offer, busy, done } = words[link?.process ? "process" : "remote"];
  const restart = () => api.Restart(server).then(() => toast(`${done} ${server}`));
  const { submit, busy: underWay } = useSubmit(() => withServer(server, restart).catch(toastError));
  if (!link?.connected && !underWay) return null;

  return (
    <Button
      icon={Power}
      disabled={underWay}
      title="Cancels its other calls, and repeats none"
      onClick={submit}
    >
      {underWay ? busy : offer}
    </Button>
  );
}
