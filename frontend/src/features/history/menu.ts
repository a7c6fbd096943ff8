import { FlaskConical, Pin, PinOff } from "lucide-react";
import { api, type CallSummary } from "@/api";
import { saveCalls } from "@/state/saved";
import { type MenuItem, toastError } from "@/ui";

/** More that can be done with one call, or with a selection, oldest first. */
export type CallActions = (calls: CallSummary[]) => MenuItem[];

export function callMenu(calls: CallSummary[], onSaved: () => void, more?: CallActions): MenuItem[] {
  const ids = calls.map(({ id }) => id);
  const pinned = calls.every((call) => call.pinned);
  const theirs = more?.(calls) ?? [];
  return [
    ...theirs,
    {
      label: pinned ? "Unpin" : "Pin",
      icon: pinned ? PinOff : Pin,
      divided: theirs.length > 0,
      onSelect: () => void api.PinCalls(ids, !pinned).catch(toastError),
    },
    {
      label: "Save as test",
      icon: FlaskConical,
      disabled: calls.some((call) => call.argumentsLost),
      onSelect: () => saveCalls(ids, onSaved),
    },
  ];
}
