import { Braces, FolderDown } from "lucide-react";
import { useRef, useState } from "react";
import { api } from "@/api";
import { actions, useAction } from "@/state/actions";
import { documents } from "@/state/documents";
import { useLive } from "@/state/live";
import { useCatalogs, useServer, useToolsCaveats } from "@/state/servers";
import { Button, EmptyState, formatCount, Tabs, toast, toastError, ViewBar } from "@/ui";
import { DocumentPanel, type DocumentPanelHandle } from "@/widgets/document-view/DocumentPanel";
import { colour } from "./colour";

const reader: typeof documents = {
  ...documents,
  page: (...wanted) => documents.page(...wanted).then(colour),
};

const purposes: Record<string, string> = {
  "tools.d.ts": "A typed method for each tool",
  "bind.ts": "Binds the types to an MCP SDK client",
  "names.json": "Keeps each method on its tool when you generate again",
};

/** The TypeScript that `patchbay generate` writes for a server. */
export function TypesPane({ server }: { server: string }) {
  const view = useServer(server);
  const count =
    useCatalogs()
      .get(server)
      ?.entries.filter(({ kind }) => kind === "tool").length ?? 0;
  // A folder's own names come into force once it is saved to.
  const [saves, setSaves] = useState(0);
  const { data: files, error } = useLive(api.GeneratedFiles, count ? [server] : null, {
    revision: [view?.catalogRevision, saves],
    keepPrevious: true,
  });
  const [chosen, setChosen] = useState("tools.d.ts");
  const source = files?.find(({ generated }) => generated === chosen);

  const save = () =>
    api.SaveTypes(server).then((folder) => {
      if (!folder) return;
      toast(`Saved to ${folder}`);
      setSaves(saves + 1);
    }, toastError);
  const panel = useRef<DocumentPanelHandle>(null);
  useAction("find", () => panel.current?.find(), Boolean(source));
  useAction("save", save, Boolean(source));

  const connected = view?.status === "connected";
  const { afterCount, whyNone } = useToolsCaveats(server);
  return (
    <section aria-label="Types" className="flex min-h-0 flex-1 flex-col">
      <ViewBar
        summary={`TypeScript for ${count > 0 ? formatCount(count, "tool") + afterCount : "its tools"}`}
      >
        <Button size="sm" icon={FolderDown} disabled={!source} onClick={save}>
          Save to a folder
        </Button>
      </ViewBar>
      {error && <EmptyState>{error.message}</EmptyState>}
      {count === 0 && (
        <EmptyState icon={Braces} keys={connected ? undefined : actions.connect.keys}>
          {connected
            ? (whyNone ?? "This server lists no tools to make types from.")
            : "Connect to see this server's tools as TypeScript."}
        </EmptyState>
      )}
      {files && (
        <Tabs
          label="Generated files"
          className="flex-1"
          tabs={files.map(({ generated = "" }) => ({ id: generated, label: generated }))}
          value={chosen}
          onChange={setChosen}
        >
          <DocumentPanel
            ref={panel}
            basic
            heading={<p className="truncate text-faint text-sm">{purposes[chosen]}</p>}
            source={source}
            reader={reader}
            keys={{ find: actions.find.keys }}
          />
        </Tabs>
      )}
    </section>
  );
}
