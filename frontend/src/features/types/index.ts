export { TypesPane } from "./TypesPane";
