export { ResponsePane } from "./ResponsePane";
export { RestartButton } from "./RestartButton";
