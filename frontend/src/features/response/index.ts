export { ResponsePane } from "./ResponsePane";
