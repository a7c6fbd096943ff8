export { FirstRun } from "./FirstRun";
export { saveServer } from "./operations";
export { ServerDialogs } from "./ServerDialogs";
export { ServerOverview } from "./ServerOverview";
export { Sidebar } from "./Sidebar";
export { StandingIcon, standingWord } from "./Standing";
