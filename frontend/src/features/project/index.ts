export { AbsentServer } from "./AbsentServer";
export { ProjectBar } from "./ProjectBar";
export { ProjectDialogs } from "./ProjectDialogs";
