import { useState } from "react";
import { api, type Call } from "@/api";
import { useCall } from "@/state/calls";
import { useLive } from "@/state/live";

/** A load test's measurements, kept up to date. Null for any other call, and undefined while they load. */
export function useReport(call: Call | undefined) {
  const { id = 0, isLoad, outcome } = call?.summary ?? {};
  const { data } = useLive(api.LoadReport, isLoad ? [id] : null, {
    topic: "load",
    callId: id,
    revision: outcome,
    keepPrevious: true,
  });
  return call && !isLoad ? null : data;
}

/** Whether a call is a load test. Until the call has loaded, the answer for the last one stands. */
export function useIsLoad(callId: number | undefined): boolean {
  const call = useCall(callId);
  const [last, setLast] = useState(false);
  const isLoad = callId && !call ? last : Boolean(call?.summary.isLoad);
  if (isLoad !== last) setLast(isLoad);
  return isLoad;
}
