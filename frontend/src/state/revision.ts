import { create } from "zustand";
import { api } from "@/api";
import { forgetSpareAnswers, liveQuery, pastCalls } from "./live";

/** Changes when finished calls do. What is read of a call by its id depends on it, since a mark rewrites the call. */
export const useHistoryRevision = create<string>(() => "");

/** Keeps that up to date for as long as the page lives. */
export function followHistoryRevision() {
  const query = liveQuery(api.HistoryRevision, [], pastCalls);
  query.subscribe(() => {
    const revision = query.snapshot.data;
    if (revision === undefined || revision === useHistoryRevision.getState()) return;
    // A tab that is shown again would paint its call as it was.
    forgetSpareAnswers();
    useHistoryRevision.setState(revision, true);
  });
}
