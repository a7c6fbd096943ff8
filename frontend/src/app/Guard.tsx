import type { ComponentProps } from "react";
import { forgetSpareAnswers } from "@/state/live";
import { ErrorBoundary } from "@/ui";

/** Keeps a crash in its pane. Reloading the pane also fetches its data afresh. */
export function Guard(props: ComponentProps<typeof ErrorBoundary>) {
  return <ErrorBoundary onReset={forgetSpareAnswers} {...props} />;
}
