import { Play } from "lucide-react";
import { actions } from "@/state/actions";
import { addDemo } from "@/state/serverActions";
import { Logo } from "@/ui";
import { ImportOffers, Offer } from "./Offers";
import { PasteBox } from "./PasteBox";

export function FirstRun() {
  return (
    <div className="h-full overflow-y-auto px-6">
      <div className="mx-auto flex max-w-130 flex-col pt-[16vh] pb-10">
        <Logo size={36} />
        <h1 className="mt-5 font-semibold text-xl tracking-tight">Connect an MCP server</h1>
        <p className="mt-1.5 mb-6 text-muted">Paste the command that starts it, its URL, or a config.</p>
        <PasteBox />
        <hr className="mt-7 mb-4" />
        <Offer
          icon={Play}
          title={actions.addDemo.title}
          blurb="Built in. It needs no install and no network."
          onClick={addDemo}
        />
        <ImportOffers />
      </div>
    </div>
  );
}
