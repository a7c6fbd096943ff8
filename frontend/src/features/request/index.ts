export { RequestHeader } from "./RequestHeader";
export { RequestPane } from "./RequestPane";
