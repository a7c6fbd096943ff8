export { BugsPane } from "./BugsPane";
export { FindingBugs } from "./FindingBugs";
export { UnseenRuns } from "./UnseenRuns";
