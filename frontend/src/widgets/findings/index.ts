export { Caveats } from "./Caveats";
export { FindingList } from "./FindingList";
