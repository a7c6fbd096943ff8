import { useMemo } from "react";
import { api, type Source } from "@/api";
import { toast, toastError } from "@/ui";
import { useHistoryRevision } from "./revision";

async function copy(content: Source | string) {
  await api.CopyText(typeof content === "string" ? content : await api.DocumentText(content));
  toast("Copied");
}

async function save(source: Source) {
  const path = await api.SaveDocument(source);
  if (path) toast(`Saved to ${path}`);
}

/** The reader that document widgets take. */
export const documents = {
  page: api.DocumentPage,
  find: api.FindInDocument,
  copy: (content: Source | string) => void copy(content).catch(toastError),
  save: (source: Source) => void save(source).catch(toastError),
  openLink: (url: string) => void api.OpenLink(url).catch(toastError),
};

/** The reader for a call or a frame. It is a new one after a mark has rewritten those, so its views read again. */
export function useCallDocuments() {
  const revision = useHistoryRevision();
  return useMemo(() => ({ ...documents, revision }), [revision]);
}
