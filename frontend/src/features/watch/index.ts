export { WatchButton } from "./WatchButton";
export { Watching } from "./Watching";
export { WatchNotice } from "./WatchNotice";
