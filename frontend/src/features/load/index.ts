export { LoadDialog } from "./LoadDialog";
export { LoadPane } from "./LoadPane";
export { UnseenLoads } from "./UnseenLoads";
export { useIsLoad } from "./useReport";
