export { ChangesNotice } from "./ChangesNotice";
export { ChangesPane } from "./ChangesPane";
