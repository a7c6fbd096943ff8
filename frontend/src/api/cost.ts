import type * as Bridge from "../../wailsjs/go/bridge/API";

export type ContractChanges = Awaited<ReturnType<typeof Bridge.Changes>>;
export type ContractChange = ContractChanges["rows"][number];
export type ToolCost = Awaited<ReturnType<typeof Bridge.Cost>>["tools"][number];
