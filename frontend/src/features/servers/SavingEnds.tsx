import { api, type ServerView } from "@/api";
import { useLive } from "@/state/live";
import { formatCount } from "@/ui";

/** Warns of what is under way in the session that a save would close. */
export function SavingEnds({ view: { name, subscriptions } }: { view: ServerView }) {
  const calls = useLive(["calls under way", name], () => api.CallsUnderWay(name), { topic: "calls" }).data;
  const losses = [
    calls && `cancels ${formatCount(calls, "call")} under way, with any unsent answer`,
    subscriptions.length && `ends ${formatCount(subscriptions.length, "subscription")}`,
  ].filter(Boolean);
  if (losses.length === 0) return null;
  return (
    <p role="status" className="shrink-0 bg-warn-soft px-5 py-2 text-warn">
      Saving a change closes the connection. That {losses.join(", and ")}.
    </p>
  );
}
