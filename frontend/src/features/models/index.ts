export { FirstModel } from "./FirstModel";
export { ModelsDialog } from "./ModelsDialog";
