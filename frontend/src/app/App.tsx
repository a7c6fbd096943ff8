import { useEffect } from "react";
import { api } from "@/api";
import { useAuthActions } from "@/features/auth";
import { FindingBugs } from "@/features/bugs";
import { EnvironmentChanges } from "@/features/changes";
import { CompareDialogs } from "@/features/compare";
import { QuitDialog, runAsTyped } from "@/features/flows";
import { TransferDialogs } from "@/features/import";
import { LoadDialog } from "@/features/load";
import { ModelsDialog } from "@/features/models";
import { ProjectBar, ProjectDialogs } from "@/features/project";
import { SaveDialog, SaveFindingsDialog } from "@/features/saving";
import { ServerDialogs } from "@/features/servers";
import { TestsButton } from "@/features/tests";
import { Watching } from "@/features/watch";
import { showWireLog } from "@/state/layout";
import { ShowWireLog, Toaster, TooltipProvider, toast, toastError } from "@/ui";
import { Frame } from "./Frame";
import { Guard } from "./Guard";
import { Help } from "./Help";
import { Palette } from "./Palette";
import { StatusBar } from "./StatusBar";
import { useViewActions } from "./useViewActions";
import { useWindowEvents } from "./useWindowEvents";

const explainRevival = (revived: boolean) =>
  revived && toast("An app stopped responding, so it was closed and the window was loaded again.");

export function App() {
  useWindowEvents();
  useEffect(() => void api.Ready().then(explainRevival, toastError), []);
  return (
    <TooltipProvider delayDuration={400}>
      <div className="flex h-full flex-col">
        <Guard pane="window">
          <ShowWireLog value={showWireLog}>
            <ProjectBar tests={<TestsButton asTyped={runAsTyped} />} />
            <Frame />
          </ShowWireLog>
          <StatusBar />
          <Overlays />
        </Guard>
      </div>
      {/* Outside the guard, or a crash would leave no way to quit. */}
      <QuitDialog />
      <Toaster />
    </TooltipProvider>
  );
}

// Apart from App, so that what these subscribe to does not redraw the whole window.
function Overlays() {
  useViewActions();
  useAuthActions();
  return (
    <>
      <ServerDialogs />
      <TransferDialogs />
      <SaveDialog />
      <SaveFindingsDialog />
      <FindingBugs />
      <CompareDialogs />
      <EnvironmentChanges />
      <LoadDialog />
      <ProjectDialogs />
      <ModelsDialog />
      <Watching />
      <Palette />
      <Help />
    </>
  );
}
