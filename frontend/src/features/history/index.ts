export { HistoryPane, useHasHistory } from "./HistoryPane";
