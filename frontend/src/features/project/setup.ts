import { api } from "@/api";
import { approveProject } from "@/state/approval";
import { withPassphrase } from "@/state/passphrase";
import { type Filling, leavingProject, useSetup } from "@/state/project";
import { openTab, testsPlace } from "@/state/tabs";
import { errorMessage } from "@/ui";

async function fill(): Promise<Partial<Filling>> {
  try {
    return { filled: await api.FillProject() };
  } catch (error) {
    return { error: errorMessage(error) };
  }
}

/** Writes the snapshots and flows that the open project lacks, which starts its servers. */
export async function startFilling(isNew: boolean, notes: string[] = []) {
  if (!(await approveProject())) {
    const error = "No server was started, so it has no snapshots or flows yet. The project's menu adds them.";
    if (isNew) useSetup.setState({ filling: { isNew, notes, error } });
    return;
  }
  const filling = { isNew, notes };
  useSetup.setState({ filling });
  const outcome = await fill();
  if (useSetup.getState().filling === filling) useSetup.setState({ filling: { ...filling, ...outcome } });
}

/** Writes the file that the user has seen, and goes on to fill the project. */
export async function makeProject(folder: string, saved: string[], text: string, notes: string[]) {
  let made: boolean | undefined;
  await leavingProject(async () => {
    made = await withPassphrase(() => api.MakeProject(folder, saved, text).then(() => true));
  });
  if (!made) return;
  useSetup.setState({ folder: undefined });
  openTab(testsPlace);
  await startFilling(true, notes);
}
