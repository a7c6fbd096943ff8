import { ArrowRight, FileUp, Import, type LucideIcon } from "lucide-react";
import { useId } from "react";
import { api } from "@/api";
import { actions } from "@/state/actions";
import { useLive } from "@/state/live";
import { chooseFileToImport, importInstalled } from "@/state/transfer";
import { formatCount } from "@/ui";

interface OfferProps {
  icon: LucideIcon;
  title: string;
  blurb: string;
  onClick: () => void;
}

/** A way to get a server other than by pasting it. */
export function Offer({ icon: Icon, title, blurb, onClick }: OfferProps) {
  const blurbId = useId();
  return (
    <button
      type="button"
      aria-label={title}
      aria-describedby={blurbId}
      onClick={onClick}
      className="group -mx-2 flex items-center gap-3 rounded-lg p-2 text-left hover:bg-hover"
    >
      <span className="flex size-9 shrink-0 items-center justify-center rounded-lg bg-accent-soft text-accent">
        <Icon size={15} aria-hidden />
      </span>
      <span className="flex min-w-0 flex-1 flex-col">
        <span className="font-medium">{title}</span>
        <span id={blurbId} className="text-faint text-sm">
          {blurb}
        </span>
      </span>
      <ArrowRight size={15} aria-hidden className="mr-1 shrink-0 text-faint group-hover:text-ink" />
    </button>
  );
}

const listed = (names: string[]) => new Intl.ListFormat("en-GB").format(names);

/** The installed hosts come last: they are found late, and must move nothing under the pointer. */
export function ImportOffers() {
  const installed = useLive(api.InstalledServers, []).data;
  return (
    <>
      <Offer
        icon={FileUp}
        title={actions.importFile.title}
        blurb="Choose any host's config, or drop it on this window."
        onClick={chooseFileToImport}
      />
      {installed && installed.servers > 0 && (
        <Offer
          icon={Import}
          title={actions.importInstalled.title}
          blurb={`${formatCount(installed.servers, "server")} in ${listed(installed.hosts)}.`}
          onClick={importInstalled}
        />
      )}
    </>
  );
}
