import type { ReactNode } from "react";
import { useChangeCount } from "@/features/changes";
import { ServerHeader, ViewStrip } from "@/features/servers";
import { WatchButton } from "@/features/watch";
import { useServer } from "@/state/servers";
import type { Tab } from "@/state/tabs";

/** A server's own tab: its header and the strip of views, which stay while the view below changes. */
export function ServerTab({ tab: { server, kind }, children }: { tab: Tab; children: ReactNode }) {
  const view = useServer(server);
  const changes = useChangeCount(server);
  return (
    <section aria-label="Server" className="flex min-h-0 flex-1 flex-col">
      {view && (
        <>
          <ServerHeader view={view} controls={<WatchButton server={server} />} />
          <ViewStrip view={view} current={kind} changes={changes} />
        </>
      )}
      {children}
    </section>
  );
}
