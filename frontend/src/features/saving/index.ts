export { SaveDialog } from "./SaveDialog";
export { SaveFindingsDialog } from "./SaveFindingsDialog";
