import { Power } from "lucide-react";
import { useState } from "react";
import { api } from "@/api";
import { useServer } from "@/state/servers";
import { withServer } from "@/state/starting";
import { Button, toast, toastError } from "@/ui";

const words = {
  process: { offer: "Restart the server", busy: "Restarting…", done: "Restarted" },
  remote: { offer: "Reconnect", busy: "Reconnecting…", done: "Reconnected to" },
};

/** For a call left unanswered by a server that is still connected: a retry would wait on the same process. */
export function RestartButton({ server }: { server: string }) {
  const view = useServer(server);
  const [underWay, setUnderWay] = useState(false);
  if (view?.status !== "connected" && !underWay) return null;
  const { offer, busy, done } = words[view?.definition.transport === "stdio" ? "process" : "remote"];
  const restart = async () => {
    setUnderWay(true);
    await withServer(server, () => api.Restart(server).then(() => toast(`${done} ${server}`))).catch(
      toastError,
    );
    setUnderWay(false);
  };
  return (
    <Button
      icon={Power}
      disabled={underWay}
      title="Cancels its other calls, and repeats none"
      onClick={restart}
    >
      {underWay ? busy : offer}
    </Button>
  );
}
