export { ReplacedDraft } from "./ReplacedDraft";
export { RequestHeader } from "./RequestHeader";
export { RequestPane } from "./RequestPane";
