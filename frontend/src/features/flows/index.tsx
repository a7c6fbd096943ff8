import { lazy, Suspense } from "react";
import type { FlowPaneProps } from "./FlowPane";

export { runAsTyped, writeLeftArguments } from "./drafts";
export { FlowDialogs } from "./FlowDialogs";
export { FlowSection } from "./FlowSection";
export { askAboutUnwritten, QuitDialog } from "./QuitDialog";
export type { CallSlot } from "./StepResult";

const Pane = lazy(() => import("./FlowPane"));

/** A flow's tab. The canvas loads on first use. */
export function FlowPane(props: FlowPaneProps) {
  return (
    <Suspense>
      <Pane {...props} />
    </Suspense>
  );
}
