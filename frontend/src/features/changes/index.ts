export { ChangeList } from "./ChangeList";
export { ChangesNotice } from "./ChangesNotice";
export { ChangesPane } from "./ChangesPane";
export { EnvironmentChanges } from "./EnvironmentChanges";
export { useChangeCount } from "./useChanges";
