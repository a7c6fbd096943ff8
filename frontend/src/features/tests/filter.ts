import { create } from "zustand";

/** What a test must have in its name to be listed and run. It outlasts a visit to another tab. */
export const useFilter = create<string>(() => "");
