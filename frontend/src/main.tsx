import { createRoot } from "react-dom/client";
import { beforeQuitting, onChanges, onFilesDropped } from "@/api";
import { App } from "@/app/App";
import { restoreLayout } from "@/state/layout";
import { applyChanges } from "@/state/live";
import { saveNow } from "@/state/saving";
import { refreshServers } from "@/state/servers";
import { importFiles } from "@/state/transfer";
import { toastError } from "@/ui";
import "./ui/theme.css";

// Subscribe before the first query, so that no change falls between them.
onChanges(applyChanges);
beforeQuitting(saveNow);
onFilesDropped(importFiles);

// Text laid out before its font has loaded sends the web view searching the system's fonts.
const fonts = ["Inter", "JetBrains Mono"].map((family) => document.fonts.load(`1em "${family}"`));

// The first paint is the restored window, never a flash of the first-run screen.
await Promise.all([restoreLayout(), refreshServers(), Promise.allSettled(fonts)]).catch(toastError);

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
