import { useLayoutEffect } from "react";
import { create } from "zustand";

const useClaims = create<{ height: number }[]>(() => []);

/** What any tab gets, in pixels. */
const leastRoom = 300;

/** Asks for a height above the wire log, the tabs included, for as long as the component is mounted. */
export function useRoom(height: number) {
  useLayoutEffect(() => {
    const claim = { height };
    useClaims.setState((all) => [...all, claim], true);
    return () => useClaims.setState((all) => all.filter((other) => other !== claim), true);
  }, [height]);
}

/** The height that the wire log has to leave. */
export const useNeededRoom = () =>
  useClaims((all) => Math.max(leastRoom, ...all.map(({ height }) => height)));
