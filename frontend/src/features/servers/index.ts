export { FirstRun } from "./FirstRun";
export { ServerDialogs } from "./ServerDialogs";
export { ServerHeader } from "./ServerHeader";
export { ServerOverview } from "./ServerOverview";
export { Sidebar } from "./Sidebar";
export { StandingIcon, standingWord } from "./Standing";
export { ViewStrip } from "./ViewStrip";
