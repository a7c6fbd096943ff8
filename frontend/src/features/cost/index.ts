export { CostPane } from "./CostPane";
