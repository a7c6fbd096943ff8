import { Bell, BellOff, Copy, Radio, Unplug } from "lucide-react";
import { useState } from "react";
import { documents } from "@/state/documents";
import type { Tab } from "@/state/tabs";
import { Button, formatCount, IconButton, Visible } from "@/ui";
import { setSubscribed, useResource, useShownUri } from "./useResource";

/** The URI that will be read, and the way to follow it. */
export function ResourceAddress({ tab, argumentsJson }: { tab: Tab; argumentsJson: string }) {
  const { uri, error, subscription } = useResource(tab, argumentsJson);
  const shownUri = useShownUri(tab, argumentsJson);
  const [busy, setBusy] = useState(false);
  const toggle = () => {
    if (busy) return;
    setBusy(true);
    void setSubscribed(tab, argumentsJson, !subscription).finally(() => setBusy(false));
  };
  return (
    <div className="flex flex-col gap-1">
      <p className="flex items-baseline gap-2">
        <span className="font-medium text-muted text-sm">URI</span>
        {tab.kind === "template" && (
          <span title={tab.name} className="mono truncate text-faint">
            <Visible text={tab.name} />
          </span>
        )}
      </p>
      <div className="flex items-start gap-1 rounded-md bg-panel py-0.5 pr-0.5 pl-2">
        <output
          aria-label="URI"
          aria-live="off"
          className="mono min-w-0 flex-1 py-0.5 leading-5 wrap-anywhere"
        >
          {error ? (
            <span className="text-danger">
              <Visible text={error.message} />
            </span>
          ) : (
            <Visible text={shownUri} />
          )}
        </output>
        <IconButton
          icon={Copy}
          label="Copy the URI"
          disabled={!uri}
          onClick={() => uri && documents.copy(uri)}
        />
      </div>
      <div className="mt-2 flex flex-wrap items-center gap-x-3 gap-y-1">
        <Button icon={subscription ? BellOff : Bell} disabled={!uri} aria-busy={busy} onClick={toggle}>
          {subscription ? "Unsubscribe" : "Subscribe"}
        </Button>
        {subscription?.live && (
          <span className="flex items-center gap-1.5 text-accent text-sm tabular-nums">
            <Radio size={13} aria-hidden />
            Live · {formatCount(subscription.updates, "update")}
          </span>
        )}
        {subscription && !subscription.live && (
          <span className="flex items-center gap-1.5 text-sm text-warn">
            <Unplug size={13} aria-hidden className="shrink-0" />
            Paused: the server is down, or has not taken it up again
          </span>
        )}
        {!subscription && <span className="text-faint text-sm">Read it again whenever it changes.</span>}
      </div>
    </div>
  );
}
