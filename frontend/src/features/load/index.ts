export { LoadDialog } from "./LoadDialog";
export { LoadPane } from "./LoadPane";
export { useIsLoad } from "./useReport";
