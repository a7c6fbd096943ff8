import { Bell, BellOff, Copy, Radio, Unplug } from "lucide-react";
import { documents } from "@/state/documents";
import type { Tab } from "@/state/tabs";
import { Button, formatCount, IconButton, useSubmit, Visible } from "@/ui";
import { setSubscribed, useEarlierSubscriptions, useResource, useShownUri } from "./useResource";

interface Address {
  tab: Tab;
  argumentsJson: string;
}

/** The URI that will be read, and the way to follow it. */
export function ResourceAddress({ tab, argumentsJson }: Address) {
  const { uri, error, subscription } = useResource(tab, argumentsJson);
  const shownUri = useShownUri(tab, argumentsJson);
  const earlier = useEarlierSubscriptions(tab, uri);
  return (
    <div className="flex flex-col gap-1">
      <p className="flex items-baseline gap-2">
        <span className="font-medium text-muted text-sm">URI</span>
        {tab.kind === "template" && (
          <Visible title={tab.name} className="mono truncate text-faint" text={tab.name} />
        )}
      </p>
      <div className="flex items-start gap-1 rounded-md bg-panel py-0.5 pr-0.5 pl-2">
        <output
          aria-label="URI"
          aria-live="off"
          className="mono min-w-0 flex-1 py-0.5 leading-5 wrap-anywhere"
        >
          {error ? <Visible className="text-danger" text={error.message} /> : <Visible text={shownUri} />}
        </output>
        <IconButton
          icon={Copy}
          label="Copy the URI"
          disabled={!uri}
          onClick={() => uri && documents.copy(uri)}
        />
      </div>
      <div className="mt-2 flex flex-wrap items-center gap-x-3 gap-y-1">
        <SubscribeButton
          tab={tab}
          argumentsJson={argumentsJson}
          subscribed={Boolean(subscription)}
          disabled={!uri}
        />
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
      {earlier.map((json) => (
        <EarlierSubscription key={json} tab={tab} argumentsJson={json} />
      ))}
    </div>
  );
}

function EarlierSubscription({ tab, argumentsJson }: Address) {
  const shownUri = useShownUri(tab, argumentsJson);
  return (
    <div className="mt-1 flex items-center gap-3">
      <SubscribeButton tab={tab} argumentsJson={argumentsJson} subscribed />
      <p className="min-w-0 text-muted text-sm wrap-anywhere">
        Still subscribed to <Visible className="mono" text={shownUri} />
      </p>
    </div>
  );
}

function SubscribeButton({
  tab,
  argumentsJson,
  subscribed,
  disabled,
}: Address & { subscribed: boolean; disabled?: boolean }) {
  const { submit: toggle, busy } = useSubmit(() => setSubscribed(tab, argumentsJson, !subscribed));
  return (
    <Button icon={subscribed ? BellOff : Bell} disabled={disabled} aria-busy={busy} onClick={toggle}>
      {subscribed ? "Unsubscribe" : "Subscribe"}
    </Button>
  );
}
