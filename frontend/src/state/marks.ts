import { useMemo } from "react";
import { api, type Mark, type NameMark } from "@/api";
import { formatCount, toast, toastError, toastWhile } from "@/ui";
import { refreshSecretFields } from "./drafts";
import { placeOfCall } from "./kinds";
import { forgetRecent } from "./layout";
import { pastCalls, useLive } from "./live";
import { withPassphrase } from "./passphrase";
import { saveNow } from "./saving";
import { moveTab, type Place, useTabs } from "./tabs";

/** The marks of a tool, prompt or template, which keep their identity until one changes. Undefined while they load. */
export function useMarks({ server, name }: Place): NameMark[] | undefined {
  const { data, error } = useLive(api.Marks, [server, name], pastCalls);
  const text = JSON.stringify(error ? [] : data);
  return useMemo(() => (text ? JSON.parse(text) : undefined), [text]);
}

/** Stores a mark, and gives the number of past calls that it changed. */
type StoreMark = (marked: NameMark) => Promise<number>;

const outcomes: Record<Mark, string> = {
  secret: "is marked secret",
  plain: "is marked plain",
  auto: "is left to the rules",
};

function effectOnHistory(changed: number | undefined): string {
  // Go stores the mark before it needs the key.
  if (changed === undefined) return "Past calls need the passphrase to change.";
  return changed === 0 ? "No past call changed." : `${formatCount(changed, "past call")} changed.`;
}

/** With `earlier`, the toast offers to put that mark back. */
async function applyMark(store: StoreMark, marked: NameMark, earlier?: Mark) {
  // Go seals the saved draft, which must therefore be the latest.
  await saveNow();
  const changed = await withPassphrase(() => toastWhile("Updating past calls…", store(marked)));
  await refreshSecretFields();
  const action = earlier && {
    label: "Undo",
    run: () => applyMark(store, { ...marked, mark: earlier }).catch(toastError),
  };
  const subject = `mark of ${marked.name}`;
  toast(`${marked.name} ${outcomes[marked.mark]}. ${effectOnHistory(changed)}`, { subject, action });
}

/** Marks an argument of a tool, prompt or template. */
export function markArgument({ server, name }: Place, marked: NameMark, earlier: Mark) {
  applyMark((next) => api.SetMark(server, name, next), marked, earlier).catch(toastError);
}

/** Marks a name plain, for the tool that made a call. */
export async function markNotSecret(callId: number, name: string) {
  const store: StoreMark = async (marked) => {
    const changed = await api.MarkInCall(callId, marked);
    await renameResourceTabs();
    return changed;
  };
  const earlier = await api.MarkOf(callId, name);
  await applyMark(store, { name, mark: "plain" }, earlier.mark);
}

/** A resource's tab goes by its URI, in which a mark may have hidden a value or shown one. */
async function renameResourceTabs() {
  for (const { id, kind, name, callId } of useTabs.getState().tabs) {
    // The call may have been pruned.
    const call = kind === "resource" && callId && (await api.Summary(callId).catch(() => undefined));
    if (!call || call.name === name) continue;
    moveTab(id, placeOfCall(call));
    forgetRecent(id);
  }
}
