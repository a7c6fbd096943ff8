import { Eye } from "lucide-react";
import { actions } from "@/state/actions";
import { switchWatch, useWatch } from "@/state/watch";
import { Button, Tooltip } from "@/ui";

export function WatchButton({ server }: { server: string }) {
  const on = useWatch(server)?.settings.on ?? false;
  return (
    <Tooltip label={actions.watch.title}>
      <Button
        variant="ghost"
        icon={Eye}
        aria-pressed={on}
        className="@max-xl:[&_svg]:hidden"
        onClick={() => switchWatch(server, !on)}
      >
        Watch
      </Button>
    </Tooltip>
  );
}
