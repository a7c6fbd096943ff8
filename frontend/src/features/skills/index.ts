export { SkillHeader } from "./SkillHeader";
export { SkillPane } from "./SkillPane";
