export { Composer } from "./Composer";
export { WireLog } from "./WireLog";
