import { type SyntheticEvent, useState } from "react";
import { errorMessage } from "./Toast";

/** Does a form's work, once at a time, and keeps the reason why it last failed. */
export function useSubmit(work: () => Promise<unknown>, firstRefusal = "") {
  const [busy, setBusy] = useState(false);
  const [refusal, setRefusal] = useState(firstRefusal);
  const submit = async (event: SyntheticEvent) => {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    await work().catch((error) => setRefusal(errorMessage(error)));
    setBusy(false);
  };
  return { submit, busy, refusal, setRefusal };
}
