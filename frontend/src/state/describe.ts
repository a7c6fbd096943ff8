import { api } from "@/api";
import { toast, toastError } from "@/ui";

export const copyDescription = (server: string, tool: string) =>
  api
    .DescribeTool(server, tool)
    .then((text) => api.CopyText(text))
    .then(() => toast("Copied the description, the arguments and an example"), toastError);

export const copyDocs = (server: string) =>
  api
    .Docs(server)
    .then((markdown) => api.CopyText(markdown))
    .then(() => toast("Copied the docs as Markdown"), toastError);

export const saveDocs = (server: string) =>
  api.SaveDocs(server).then((path) => path && toast(`Saved to ${path}`), toastError);
