export { AppView } from "./AppView";
export { closeApps } from "./session";
