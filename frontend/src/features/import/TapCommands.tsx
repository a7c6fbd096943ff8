import { Copy } from "lucide-react";
import { api } from "@/api";
import { IconButton, toast, toastError } from "@/ui";

/** The taps of servers with a URL, which the user runs and the host connects to. */
export function TapCommands({ commands }: { commands: string[] }) {
  if (commands.length === 0) return null;
  return (
    <section aria-label="Commands to run" className="flex max-h-36 shrink-0 flex-col gap-1.5 overflow-y-auto">
      <p className="text-faint text-sm">Keep running in a terminal while the host is connected</p>
      {commands.map((command) => (
        <div key={command} className="flex items-start gap-2 rounded-md border bg-panel py-1 pr-1 pl-3">
          <code className="mono min-w-0 flex-1 py-1 wrap-anywhere">{command}</code>
          <IconButton
            icon={Copy}
            label="Copy command"
            onClick={() => api.CopyText(command).then(() => toast("Copied the command"), toastError)}
          />
        </div>
      ))}
    </section>
  );
}
