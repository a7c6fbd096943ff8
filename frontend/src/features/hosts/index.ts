export { HostsPane } from "./HostsPane";
