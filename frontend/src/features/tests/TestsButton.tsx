import { FlaskConical } from "lucide-react";
import { actions, buttonProps, useAction } from "@/state/actions";
import { openTab, testsPlace } from "@/state/tabs";
import { type RunAsTyped, runTests, updateSnapshots, useTests } from "@/state/tests";
import { Button } from "@/ui";
import { RunState } from "@/widgets/run-state";
import { useFilter } from "./filter";

/** Leads to the tests and says how they stand. It carries out their actions, since it is always on screen. */
export function TestsButton({ asTyped }: { asTyped: RunAsTyped }) {
  const state = useTests().data?.state;
  const showAll = () => {
    useFilter.setState("", true);
    openTab(testsPlace);
  };
  useAction("tests", () => openTab(testsPlace));
  useAction(
    "runTests",
    () => {
      showAll();
      return runTests("", asTyped);
    },
    state !== "running",
  );
  useAction(
    "updateSnapshots",
    () => {
      showAll();
      return updateSnapshots();
    },
    state !== "running",
  );
  return (
    <Button
      variant="ghost"
      size="sm"
      icon={FlaskConical}
      title={actions.tests.title}
      onClick={buttonProps("tests").onClick}
    >
      Tests
      {state && state !== "pending" && (
        <span className="ml-1 flex">
          <RunState run={{ state, ms: 0 }} worded />
        </span>
      )}
    </Button>
  );
}
