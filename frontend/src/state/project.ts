import { create } from "zustand";
import { api, type Filled, isNotFound, type Project } from "@/api";
import { toast, toastError } from "@/ui";
import { liveQuery, useLive } from "./live";
import { saveNow } from "./saving";
import { refreshServers, serversQuery } from "./servers";
import { closeTabs, openTab, testsPlace } from "./tabs";

const options = { topic: "project" } as const;

export const refreshProject = () => liveQuery(api.Project, [], options).refresh();

/** The open project, if any. */
export function useProject() {
  const { data } = useLive(api.Project, [], options);
  return data?.path ? data : undefined;
}

const noProjects: never[] = [];

export const useRecentProjects = () => useLive(api.RecentProjects, [], options).data ?? noProjects;

/** A file's path from the project's folder, or in full if it is elsewhere. */
export function inProject(project: Project, path: string) {
  const folder = project.path.replace(/[^\\/]*$/, "");
  return path.startsWith(folder) ? path.slice(folder.length) : path;
}

export const copyPath = (path: string) => api.CopyText(path).then(() => toast("Copied the path"), toastError);

/** The writing of what a project lacks. It is under way until it has `filled` or an `error`. */
export interface Filling {
  /** Its file has just been written, with these notes. */
  isNew: boolean;
  notes: string[];
  filled?: Filled;
  error?: string;
}

/** `folder` is one that is being offered to be made a project. */
export const useSetup = create<{ folder?: string; filling?: Filling }>(() => ({}));

/** Does what may leave the open project, and then closes the tabs of its servers and its tests. Their drafts stay. */
export async function leavingProject(work: () => Promise<unknown>) {
  const own = serversQuery().snapshot.data?.filter((server) => server.project) ?? [];
  const [{ path }, { flows }] = await Promise.all([api.Project(), api.Flows().catch(() => ({ flows: [] }))]);
  await saveNow();
  await work();
  await Promise.all([refreshProject(), refreshServers()]);
  if (!path || (await api.Project()).path === path) return;
  closeTabs(
    ({ kind, server, name }) =>
      kind === "tests" ||
      own.some((view) => view.name === server) ||
      flows.some((flow) => flow.path === name),
  );
}

/** Opens the project that a folder is in, or offers to make it one. */
export async function openProject(folder: string) {
  try {
    await leavingProject(() => api.OpenProject(folder));
    openTab(testsPlace);
  } catch (error) {
    if (isNotFound(error)) useSetup.setState({ folder });
    else toastError(error);
  }
}

export const chooseProject = () =>
  api.ChoosePath("Open a folder", true).then((folder) => void (folder && openProject(folder)), toastError);

export const chooseFolderToSetUp = () =>
  api
    .ChoosePath("Make a folder a project", true)
    .then((folder) => void (folder && useSetup.setState({ folder })), toastError);

export const closeProject = () => leavingProject(api.CloseProject).catch(toastError);

export const pickEnvironment = (name: string) =>
  api.SetEnvironment(name).then(refreshServers).catch(toastError);
