export { QuestionList } from "./QuestionList";
