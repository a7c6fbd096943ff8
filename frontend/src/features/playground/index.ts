export { ChatPane } from "./ChatPane";
export { ChatSection } from "./ChatSection";
export { PlaygroundButton } from "./PlaygroundButton";
