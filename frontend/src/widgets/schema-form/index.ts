export { completionsAt } from "./completion";
export type { Suggest } from "./context";
export { hasEmptyRequired, initialArguments } from "./initial";
export { membersOf, parseJson, printJson } from "./json";
export { ProblemCount, ProblemList } from "./ProblemList";
export { rebased } from "./rebase";
export { SchemaForm } from "./SchemaForm";
