export { TestsButton } from "./TestsButton";
export { TestsPane } from "./TestsPane";
