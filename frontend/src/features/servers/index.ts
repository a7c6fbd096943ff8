export { FirstRun } from "./FirstRun";
export { ServerDialogs } from "./ServerDialogs";
export { ServerOverview } from "./ServerOverview";
export { Sidebar } from "./Sidebar";
export { StandingIcon, standingWord } from "./Standing";
