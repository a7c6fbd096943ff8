import { api, type Source } from "@/api";
import { toast, toastError } from "@/ui";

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
};

export function openLink(url: string) {
  api.OpenLink(url).catch(toastError);
}
