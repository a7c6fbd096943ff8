import { useEffect, useRef } from "react";
import { useFocusRequest } from "@/state/tabs";

/** Gives a ref for a pane. When its tab was opened to type in, the first field to appear gets the focus. */
export function useFirstFieldFocus(tabId: string) {
  const pane = useRef<HTMLElement>(null);
  const wanted = useFocusRequest((request) => request.tabId === tabId);
  useEffect(() => {
    const element = pane.current;
    if (!wanted || !element) return;
    const done = () => useFocusRequest.setState({ tabId: undefined });
    const focusField = () => {
      const field = element.querySelector<HTMLElement>("input, select, textarea");
      if (!field) return;
      field.focus();
      done();
    };
    const observer = new MutationObserver(focusField);
    observer.observe(element, { childList: true, subtree: true });
    // Once the user does something else, a late field must not take the focus away.
    const waiting = new AbortController();
    for (const type of ["pointerdown", "keydown"])
      window.addEventListener(type, done, { capture: true, signal: waiting.signal });
    focusField();
    return () => {
      observer.disconnect();
      waiting.abort();
    };
  }, [wanted]);
  return pane;
}
