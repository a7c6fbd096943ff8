import { createRoot } from "react-dom/client";
import { beforeQuitting, onChanges, onFilesDropped } from "@/api";
import { App } from "@/app/App";
import { closeApps } from "@/features/apps";
import { askAboutUnwritten, writeLeftArguments } from "@/features/flows";
import { restoreLayout } from "@/state/layout";
import { applyChanges } from "@/state/live";
import { refreshProject } from "@/state/project";
import { followHistoryRevision } from "@/state/revision";
import { saveNow } from "@/state/saving";
import { followCatalogs, refreshServers } from "@/state/servers";
import { importFiles } from "@/state/transfer";
import { restoreZoom } from "@/state/zoom";
import { toastError } from "@/ui";
import "./ui/theme.css";

// Subscribe before the first query, so that no change falls between them.
onChanges(applyChanges);
followHistoryRevision();
followCatalogs();
beforeQuitting(async () => {
  // A field may keep its text until it is left.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  void saveNow();
  await writeLeftArguments();
  if (askAboutUnwritten()) return false;
  await Promise.all([saveNow(), closeApps()]);
  return true;
});
onFilesDropped(importFiles);

// Text laid out before its font has loaded sends the web view searching the system's fonts.
const fonts = ["Inter", "JetBrains Mono"].map((family) => document.fonts.load(`1em "${family}"`));

// The first paint is the restored window, never a flash of the first-run screen.
await Promise.all([
  restoreLayout().then(restoreZoom),
  refreshServers(),
  refreshProject(),
  Promise.allSettled(fonts),
]).catch(toastError);

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
