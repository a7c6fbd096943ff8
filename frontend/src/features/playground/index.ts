export { ChatPane } from "./ChatPane";
export { ChatSection } from "./ChatSection";
