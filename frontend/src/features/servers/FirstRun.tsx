import { ArrowRight, Play } from "lucide-react";
import { useId } from "react";
import { actions } from "@/state/actions";
import { Logo } from "@/ui";
import { addDemo } from "./operations";
import { PasteBox } from "./PasteBox";

export function FirstRun() {
  const blurbId = useId();
  return (
    <div className="h-full overflow-y-auto px-6">
      <div className="mx-auto flex max-w-130 flex-col pt-[20vh] pb-10">
        <Logo size={36} />
        <h1 className="mt-5 font-semibold text-xl tracking-tight">Connect an MCP server</h1>
        <p className="mt-1.5 mb-6 text-muted">Paste the command that starts it, or its URL.</p>
        <PasteBox />
        <hr className="mt-7 mb-4" />
        <button
          type="button"
          aria-label={actions.addDemo.title}
          aria-describedby={blurbId}
          onClick={addDemo}
          className="group -mx-2 flex items-center gap-3 rounded-lg p-2 text-left hover:bg-hover"
        >
          <span className="flex size-9 shrink-0 items-center justify-center rounded-lg bg-accent-soft text-accent">
            <Play size={15} aria-hidden />
          </span>
          <span className="flex flex-1 flex-col">
            <span className="font-medium">{actions.addDemo.title}</span>
            <span id={blurbId} className="text-faint text-sm">
              Built in. It needs no install and no network.
            </span>
          </span>
          <ArrowRight size={15} aria-hidden className="mr-1 text-faint group-hover:text-ink" />
        </button>
      </div>
    </div>
  );
}
