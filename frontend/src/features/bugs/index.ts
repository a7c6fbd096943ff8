export { BugsPane } from "./BugsPane";
export { FindBugsButton, FindingBugs } from "./FindingBugs";
export { UnseenRuns } from "./UnseenRuns";
