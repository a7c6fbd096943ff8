import { create } from "zustand";
import { api, type ImportSource } from "@/api";
import { toastError } from "@/ui";

/** The sources waiting to be previewed, in order, and the servers chosen when the export dialog opened. */
export const useTransfer = create<{ sources: ImportSource[]; exporting?: string[] }>(() => ({ sources: [] }));

function preview(...added: ImportSource[]) {
  useTransfer.setState(({ sources }) => ({ sources: [...sources, ...added] }));
}

export const importText = (text: string) => preview({ text, path: "" });
export const importInstalled = () => preview({ text: "", path: "" });

export const importFiles = (paths: string[]) =>
  preview(...paths.filter(Boolean).map((path) => ({ text: "", path })));

export function chooseFileToImport() {
  api.ChoosePath("Import servers", false).then((path) => importFiles([path]), toastError);
}

export const closePreview = () => useTransfer.setState(({ sources }) => ({ sources: sources.slice(1) }));

export const startExport = (names: string[]) => useTransfer.setState({ exporting: names });
export const closeExport = () => useTransfer.setState({ exporting: undefined });
