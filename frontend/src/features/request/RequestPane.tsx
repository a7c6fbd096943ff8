import { RotateCcw, WandSparkles } from "lucide-react";
import { useEffect, useState } from "react";
import { api } from "@/api";
import { useWantedDefinition } from "@/state/definitions";
import { overwriteArguments } from "@/state/replacedDrafts";
import type { Tab } from "@/state/tabs";
import { useProblems } from "@/state/validation";
import { errorMessage, IconButton, Tabs, toast, useStable } from "@/ui";
import { membersOf, ProblemCount, parseJson, printJson } from "@/widgets/schema-form";
import { FormView } from "./FormView";
import { JsonView, MetaView } from "./JsonViews";
import { SchemaView } from "./SchemaView";
import { useRequest } from "./useRequest";
import { useLiveUpdates } from "./useResource";

type View = "form" | "json" | "meta" | "schema";

export function RequestPane({ tab }: { tab: Tab }) {
  const request = useRequest(tab);
  const { definition, revision, draft, initial } = request;
  const [chosen, setChosen] = useState<View>("form");
  const definitionWanted = useWantedDefinition(({ tabId }) => tabId === tab.id);
  useEffect(() => {
    if (!definitionWanted) return;
    setChosen("schema");
    useWantedDefinition.setState({ tabId: undefined });
  }, [definitionWanted]);
  const { server, kind, name } = tab;
  const known = definition !== undefined && kind !== "resource";
  const found = useProblems(known ? { server, kind, name } : undefined, draft || initial, revision);
  // A form that was neither touched nor run has done nothing wrong yet.
  const problems = draft || tab.callId ? found : [];

  useLiveUpdates(tab, draft || initial, request.loaded);

  // What is no longer listed can still be called, with its arguments as JSON. A resource has none.
  const isResource = kind === "resource";
  const unlisted = Boolean(request.error);
  const views: { id: View; label: string; count?: number; disabled?: boolean }[] = [
    { id: "form", label: isResource ? "Resource" : "Form", disabled: unlisted && !isResource },
    ...(isResource ? [] : [{ id: "json", label: "JSON" } as const]),
    { id: "meta", label: "_meta", count: membersOf(parseJson(request.meta)).length },
    { id: "schema", label: kind === "tool" ? "Schema" : "Definition", disabled: unlisted },
  ];
  const usable = views.filter(({ disabled }) => !disabled).map(({ id }) => id);
  const view = usable.includes(chosen) ? chosen : (usable[0] ?? "meta");
  const reset = useStable(() => overwriteArguments(tab, ""));
  const fillExample = useStable(() =>
    api.Example({ server, kind, name, questionId: 0 }).then(
      (example) => {
        const json = parseJson(example);
        return overwriteArguments(tab, json ? printJson(json) : example);
      },
      (error) => toast(`No example: ${errorMessage(error)}`),
    ),
  );
  return (
    <Tabs
      label="Request views"
      tabs={views}
      value={view}
      onChange={setChosen}
      trailing={
        !isResource && (
          <div className="@container flex flex-1 items-center justify-end gap-0.5">
            {draft !== "" && (
              <>
                <ProblemCount problems={problems} />
                <IconButton icon={RotateCcw} label="Reset arguments" onClick={reset} />
              </>
            )}
            {known && (
              <IconButton icon={WandSparkles} label="Fill example" onClick={fillExample}>
                <span className={problems.length > 0 ? "@max-[13rem]:hidden" : "@max-[8rem]:hidden"}>
                  Fill example
                </span>
              </IconButton>
            )}
          </div>
        )
      }
    >
      {request.loaded && view === "form" && (
        <FormView tab={tab} request={request} problems={problems} onEditJson={() => setChosen("json")} />
      )}
      {request.loaded && view === "meta" && <MetaView request={request} />}
      {request.loaded && view === "json" && <JsonView request={request} problems={problems} />}
      {view === "schema" && definition && <SchemaView server={server} definition={definition} />}
    </Tabs>
  );
}
