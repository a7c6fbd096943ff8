import { Braces, RotateCcw } from "lucide-react";
import { useCallback, useState } from "react";
import { api, type Problem } from "@/api";
import { runAction } from "@/state/actions";
import { documents } from "@/state/documents";
import type { Tab } from "@/state/tabs";
import { Button, EmptyState, IconButton, Tabs, toast } from "@/ui";
import { DocumentPanel } from "@/widgets/document-view/DocumentPanel";
import { JsonEditor } from "@/widgets/json-editor";
import { ProblemCount, ProblemList, SchemaForm, useProblems } from "@/widgets/schema-form";
import { About } from "./About";
import { type ToolRequest, useRequest } from "./useRequest";

type View = "form" | "json" | "schema";

export function RequestPane({ tab }: { tab: Tab }) {
  const request = useRequest(tab);
  const { definition, revision, draft, setDraft, initial } = request;
  const [chosen, setChosen] = useState<View>("form");
  const { server, kind, name } = tab;
  const known = definition !== undefined;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new revision may bring a new schema.
  const validate = useCallback(
    async (json: string) => (known ? api.Validate({ server, kind, name, questionId: 0 }, json) : []),
    [known, server, kind, name, revision],
  );
  const found = useProblems(validate, draft || initial);
  // A form that was neither touched nor run has done nothing wrong yet.
  const problems = draft || tab.callId ? found : [];

  // A tool that is no longer listed can still be called, with its arguments as JSON.
  const view = request.error ? "json" : chosen;
  const reset = () => {
    setDraft("");
    toast("Arguments reset", { action: { label: "Undo", run: () => setDraft(draft) } });
  };
  return (
    <Tabs
      label="Request views"
      tabs={[
        { id: "form", label: "Form", disabled: Boolean(request.error) },
        { id: "json", label: "JSON" },
        { id: "schema", label: "Schema", disabled: Boolean(request.error) },
      ]}
      value={view}
      onChange={setChosen}
      trailing={
        draft !== "" && (
          <>
            <ProblemCount problems={problems} />
            <IconButton icon={RotateCcw} label="Reset arguments" onClick={reset} />
          </>
        )
      }
    >
      {request.loaded && view === "form" && definition?.shape && (
        <div className="flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto px-4 pt-3 pb-6 *:max-w-2xl">
          <About definition={definition} />
          <SchemaForm
            shape={definition.shape}
            value={draft || initial}
            onChange={setDraft}
            problems={problems}
            onSubmit={() => runAction("run")}
            fallback={
              <EmptyState
                icon={Braces}
                action={<Button onClick={() => setChosen("json")}>Edit the JSON</Button>}
              >
                The arguments are not valid JSON, so the form cannot show them.
              </EmptyState>
            }
          />
        </div>
      )}
      {request.loaded && view === "json" && <JsonView request={request} problems={problems} />}
      {view === "schema" && definition && (
        <DocumentPanel
          heading={<span className="truncate text-faint text-sm">The definition as the server sent it</span>}
          source={definition.source}
          reader={documents}
        />
      )}
    </Tabs>
  );
}

function JsonView({ request, problems }: { request: ToolRequest; problems: Problem[] }) {
  const { draft, setDraft, initial, error } = request;
  // An editor that the user emptied stays empty, with what would be sent as its placeholder.
  const [emptied, setEmptied] = useState(false);
  return (
    <>
      {error && (
        <p className="border-b bg-warn-soft px-4 py-2 text-sm text-warn wrap-anywhere">{error.message}</p>
      )}
      <JsonEditor
        label="Arguments as JSON"
        value={draft || (emptied ? "" : initial)}
        placeholder={initial}
        onChange={(text) => {
          setEmptied(text === "");
          setDraft(text);
        }}
      />
      {problems.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
        <div tabIndex={0} className="max-h-32 shrink-0 overflow-y-auto border-t px-4 py-2">
          <ProblemList problems={problems} />
        </div>
      )}
    </>
  );
}
