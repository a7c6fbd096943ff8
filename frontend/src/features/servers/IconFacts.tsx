import { useState } from "react";
import { api, type ServerView } from "@/api";
import { loadIcons, useIconLoads, useIconRevisions } from "@/state/icons";
import { useLive } from "@/state/live";
import { withPassphrase } from "@/state/passphrase";
import { Button, Fact, formatCount, formatNumber, toastError, Visible } from "@/ui";

/** The icons that are not shown: those that wait to be asked for, and why the others were refused. */
export function IconFacts({ view: { name, info, catalogRevision, revision } }: { view: ServerView }) {
  const entries = useIconRevisions()?.get(name) ?? {};
  const hasIcons = Boolean(info?.icon || Object.keys(entries).length);
  const loads = useIconLoads((all) => all.get(name));
  const [loading, setLoading] = useState(false);
  const { data: report } = useLive(api.IconReport, hasIcons ? [name] : null, {
    revision: [revision, catalogRevision, info?.icon, loads],
  });
  if (!report || report.loadable + report.refusals.length === 0) return null;
  const load = () => {
    setLoading(true);
    withPassphrase(() => loadIcons(name))
      .catch(toastError)
      .finally(() => setLoading(false));
  };
  return (
    <Fact label="Icons">
      {report.loadable > 0 && (
        <p className="flex flex-wrap items-center gap-x-3 text-muted">
          <span>
            {formatCount(report.loadable, "icon")} at <Visible className="mono" text={report.origin} />,
            fetched only if you ask
          </span>
          <Button size="sm" disabled={loading} onClick={load}>
            Load icons
          </Button>
        </p>
      )}
      {report.refusals.map(({ reason, count, example }) => (
        <p key={reason} className="text-muted">
          Not shown for <Visible text={example} />
          {count > 1 && ` and ${formatNumber(count - 1)} more`}: {reason}.
        </p>
      ))}
    </Fact>
  );
}
