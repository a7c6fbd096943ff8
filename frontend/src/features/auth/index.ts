export { AuthPane } from "./AuthPane";
export { RefusedCall } from "./RefusedCall";
export { useAuthActions } from "./useAuthActions";
