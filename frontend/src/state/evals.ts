import { api, type EvalRun, type FlowStep, type Score } from "@/api";
import { formatNumber, toastError } from "@/ui";
import { showCall } from "./calls";

export const isEval = ({ action }: FlowStep) => action === "ask";

export const needsRecording = ({ stale, unrecorded }: EvalRun) => Boolean(stale || unrecorded);

export const heldOf = ({ held, ran }: Score) => `${formatNumber(held)} of ${formatNumber(ran)} held`;

/** Takes a call that a model has made to its tool's tab. */
export const openCall = (callId: number) => api.Summary(callId).then(showCall).catch(toastError);
