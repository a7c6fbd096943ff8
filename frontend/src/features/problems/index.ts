export { ProblemCount } from "./ProblemCount";
export { ProblemsPane } from "./ProblemsPane";
