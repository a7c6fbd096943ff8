import { KeyRound } from "lucide-react";
import type { ServerView } from "@/api";
import { wantsSignIn } from "@/state/auth";
import { StatusIcon, statusWord } from "@/ui";

export const standingWord = (view: ServerView) =>
  wantsSignIn(view) ? "Needs sign-in" : statusWord(view.status);

/** A connection's state, in which wanting a sign-in is no failure. */
export function StandingIcon({ view }: { view: ServerView }) {
  if (!wantsSignIn(view)) return <StatusIcon status={view.status} />;
  return <KeyRound size={14} aria-hidden className="shrink-0 p-px text-accent" />;
}
