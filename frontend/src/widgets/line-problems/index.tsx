export * from "../../features/flows/Problems";
