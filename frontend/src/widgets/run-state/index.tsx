export * from "../../features/flows/RunState";
