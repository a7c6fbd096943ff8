export { AppView } from "./AppView";
