import type * as Bridge from "../../wailsjs/go/bridge/API";

export type LoadPlan = Parameters<typeof Bridge.StartLoad>[1];
export type LoadReport = Awaited<ReturnType<typeof Bridge.LoadReport>>;
export type LoadSummary = LoadReport["load"];
export type LoadMoment = LoadReport["plot"]["timeline"][number];
