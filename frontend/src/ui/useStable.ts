import { useCallback, useRef } from "react";

/** A function that never changes and calls the latest `handler`, for a memoised child or an effect. */
export function useStable<Args extends unknown[], Result>(handler: (...args: Args) => Result) {
  const latest = useRef(handler);
  latest.current = handler;
  return useCallback((...args: Args) => latest.current(...args), []);
}
