export { completionsAt } from "./completion";
export type { Suggest } from "./context";
export { hasEmptyRequired, initialArguments } from "./initial";
export {
  itemsOf,
  type Json,
  jsonArray,
  jsonBoolean,
  jsonObject,
  jsonString,
  memberOf,
  membersOf,
  parseJson,
  printJson,
} from "./json";
export { ProblemCount, ProblemList } from "./ProblemList";
export { rebased } from "./rebase";
export { SchemaForm } from "./SchemaForm";
