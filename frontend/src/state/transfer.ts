import { create } from "zustand";
import { api, type ImportSource } from "@/api";
import { toastError } from "@/ui";

type Source = ImportSource & { onImported?: () => void };

type Transfer = {
  /** Waiting to be previewed, in order. */
  sources: Source[];
  /** The servers chosen when the export dialog opened, and whether it puts a tap in front of them. */
  exporting?: { names: string[]; tapped: boolean };
};

export const useTransfer = create<Transfer>(() => ({ sources: [] }));

function preview(...added: Source[]) {
  useTransfer.setState(({ sources }) => ({ sources: [...sources, ...added] }));
}

export const importText = (text: string, onImported: () => void) => preview({ text, path: "", onImported });
export const importInstalled = () => preview({ text: "", path: "" });

export const importFiles = (paths: string[]) =>
  preview(...paths.filter(Boolean).map((path) => ({ text: "", path })));

export function chooseFileToImport() {
  api.ChoosePath("Import servers", false).then((path) => importFiles([path]), toastError);
}

export const closePreview = () => useTransfer.setState(({ sources }) => ({ sources: sources.slice(1) }));

/** Closes the preview of a source whose servers have been saved. */
export function finishImport() {
  useTransfer.getState().sources[0]?.onImported?.();
  closePreview();
}

export const startExport = (names: string[]) => useTransfer.setState({ exporting: { names, tapped: false } });
export const startTap = (names: string[]) => useTransfer.setState({ exporting: { names, tapped: true } });
export const closeExport = () => useTransfer.setState({ exporting: undefined });
