export { initialArguments } from "./initial";
export { ProblemCount, ProblemList } from "./ProblemList";
export { SchemaForm } from "./SchemaForm";
export { useProblems } from "./useProblems";
