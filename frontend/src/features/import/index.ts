export { TransferDialogs } from "./TransferDialogs";
