import type * as Bridge from "../../wailsjs/go/bridge/API";

export type ProblemReport = Awaited<ReturnType<typeof Bridge.Problems>>;
export type ProblemGroup = ProblemReport["groups"][number];
export type Finding = ProblemGroup["findings"][number];
