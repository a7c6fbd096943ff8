import { create } from "zustand";
import { api, type Flow, type FlowValue } from "@/api";
import { toastError } from "@/ui";
import { approveProject } from "./approval";
import { flowsWritten } from "./flows";
import { flowName } from "./kinds";
import { showPrompt } from "./prompts";
import { currentServer } from "./servers";
import { withServer } from "./starting";

/** A variable with no value, and the flows that share the answer. */
export interface Wanted {
  name: string;
  paths: string[];
}

/** What the user must settle before flows can start. */
export interface RunPrompt {
  servers: Flow["unapproved"];
  variables: Wanted[];
  /** Each value is JSON. Undefined calls the run off. */
  settle: (values: FlowValue[] | undefined) => void;
}

export const useRunPrompt = create<{ prompt?: RunPrompt }>(() => ({}));

/** Asks for the variables, and for consent to the files' own servers as they are now written. */
async function ask(flows: Flow[], variables: Wanted[]): Promise<FlowValue[] | undefined> {
  const servers = flows.flatMap((flow) => flow.unapproved);
  if (servers.length + variables.length === 0) return [];
  const values = await showPrompt(useRunPrompt, { servers, variables }, undefined);
  if (!values) return undefined;
  for (const { path, revision, unapproved } of flows)
    if (unapproved.length > 0) await api.ApproveFlow(path, revision);
  return values;
}

const isSaved = (name: string) => currentServer(name) !== undefined && !currentServer(name)?.project;

/** Reading what a server needs opens its secrets, so the passphrase is asked for now and not mid-run. */
const readied = (server: string) => withServer(server, () => api.Prerequisites(server));

/** Flows share a variable only if they call the same servers: one's password is not for another. */
function wantedBy(flows: Flow[], kept: FlowValue[]): Wanted[] {
  const wanted = new Map<string, Wanted>();
  for (const { path, steps, missing } of flows) {
    const peers = [...new Set(steps.map((step) => step.peer))].sort();
    for (const name of missing) {
      if (kept.some((value) => value.path === path && value.name === name)) continue;
      const key = JSON.stringify([name, peers]);
      wanted.set(key, { name, paths: [...(wanted.get(key)?.paths ?? []), path] });
    }
  }
  return [...wanted.values()];
}

/** What each flow was last given, so that following it asks only once. */
const given = new Map<string, { route: string; values: FlowValue[] }>();

/** Leaves out a value that has been replaced since, and all of them if they might go to another server. */
function stillGiven(flow: Flow): FlowValue[] {
  const last = given.get(flow.path);
  return last?.route === flow.route ? last.values.filter(({ name }) => flow.missing.includes(name)) : [];
}

/** Whether running a flow again would open the dialog. */
export const wouldAskAgain = (flow: Flow) =>
  flow.unapproved.length > 0 || wantedBy([flow], stillGiven(flow)).length > 0;

/** A file can be saved while the values are asked for, and they were given for the servers that it named then. */
async function checkUnchanged(flows: Flow[]) {
  const needsOf = (flow: Flow) => JSON.stringify([flow.route, flow.missing]);
  for (const flow of flows)
    if (needsOf(await api.Flow(flow.path)) !== needsOf(flow))
      throw new Error(`Nothing was run, because “${flowName(flow.path)}” changed meanwhile.`);
}

const starts = new Map<string, number>();

/** How many runs of a flow this window has started. */
export const timesStarted = (path: string) => starts.get(path) ?? 0;

/** A file that cannot be read fails in its turn, and does not hold up the rest. */
async function soundFlows(paths: string[]) {
  const read = await Promise.all(paths.map((path) => api.Flow(path).catch(() => [])));
  return read.flat().filter((flow) => flow.problems.length === 0);
}

const awaitsProject = (flow: Flow) => flow.inProject && flow.unapproved.length > 0;

interface RunOptions {
  /** Reuses the values that were last given. */
  again?: boolean;
  /** Starts the run, once all has been asked. */
  launch?: typeof api.RunFlows;
}

async function start(paths: string[], { again = false, launch = api.RunFlows }: RunOptions) {
  await flowsWritten();
  let sound = await soundFlows(paths);
  if (sound.some(awaitsProject)) {
    if (!(await approveProject())) return;
    sound = await soundFlows(paths);
  }
  const kept = again ? sound.flatMap(stillGiven) : [];
  const asked = await ask(sound, wantedBy(sound, kept));
  if (!asked) return;
  if (asked.length > 0) await checkUnchanged(sound);
  const values = [...kept, ...asked];
  for (const flow of sound)
    given.set(flow.path, { route: flow.route, values: values.filter(({ path }) => path === flow.path) });
  for (const peer of new Set(sound.flatMap((flow) => flow.steps.map((step) => step.peer))))
    if (isSaved(peer) && !(await readied(peer))) return;
  for (const path of paths) starts.set(path, timesStarted(path) + 1);
  await launch(paths, values);
}

export const runFlows = (paths: string[], options: RunOptions = {}) =>
  start(paths, options).catch(toastError);

/** Ends the runs that these flows are part of, or with none every run. */
export const cancelFlows = (...paths: string[]) => api.CancelFlows(paths).catch(toastError);

/** Connects a step's server, so that it lists its tools. Gives false if the user backs out. */
export async function connectPeer(flow: Flow, peer: string) {
  const isOwn = ({ unapproved }: Flow) => unapproved.some(({ definition }) => definition.name === peer);
  if (isOwn(flow) && flow.inProject && !(await approveProject())) return false;
  // The project's approval leaves out a flow that is not in its folder of flows.
  const now = flow.inProject ? await api.Flow(flow.path) : flow;
  if (isOwn(now) && !(await ask([now], []))) return false;
  return Boolean(await withServer(peer, () => api.ConnectStep(peer).then(() => true)));
}
