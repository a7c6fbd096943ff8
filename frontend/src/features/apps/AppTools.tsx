import { Play, Square } from "lucide-react";
import { useEffect, useState } from "react";
import { type AppOffer, type AppResult, api, type OfferedTool } from "@/api";
import { useProblems } from "@/state/validation";
import {
  Badge,
  Button,
  errorMessage,
  Select,
  toastError,
  Verbatim,
  Visible,
  visibleText,
  Warning,
} from "@/ui";
import { Description } from "@/widgets/description";
import { initialArguments, SchemaForm } from "@/widgets/schema-form";

/** The tools that an app registers, for the user to call as a model would. */
export function AppTools({ appId, offer: { revision, failure } }: { appId: string; offer: AppOffer }) {
  const [tools, setTools] = useState<OfferedTool[]>();
  const [chosen, setChosen] = useState<string>();
  const [drafts, setDrafts] = useState(new Map<string, string>());
  const [running, setRunning] = useState(false);
  const [last, setLast] = useState<Ending>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the revision stands for the list.
  useEffect(() => {
    let current = true;
    // It fails only for an app that has closed, which the pane says.
    api.AppTools(appId).then(
      (listed) => {
        if (!current) return;
        setTools(listed);
        // The first counts as chosen, so that no later list changes what Call runs.
        setChosen((before) => before ?? listed[0]?.name);
      },
      () => {},
    );
    return () => {
      current = false;
    };
  }, [appId, revision]);

  const tool = tools?.find(({ name }) => name === chosen);
  const gone = tool ? undefined : chosen;
  const draft = tool ? (drafts.get(tool.name) ?? initialArguments(tool.shape)) : "";
  const problems = useProblems(tool && { appId, name: tool.name }, draft, String(revision));
  const call = async () => {
    if (!tool || running) return;
    const { name } = tool;
    setRunning(true);
    setLast(undefined);
    try {
      setLast({ name, result: await api.CallAppTool(appId, name, draft) });
    } catch (error) {
      setLast({ name, failure: errorMessage(error) });
    }
    setRunning(false);
  };

  return (
    <section aria-label="The app's tools" className="flex h-full flex-col">
      {chosen !== undefined && (
        <div className="flex shrink-0 items-center gap-2 border-b px-4 py-2">
          <Select aria-label="Tool" className="mono flex-1" value={chosen} onChange={setChosen}>
            {gone !== undefined && (
              <option value={gone} disabled>
                {visibleText(gone)}
              </option>
            )}
            {[...new Set(tools?.map(({ name }) => name))].map((name) => (
              <option key={name} value={name}>
                {visibleText(name)}
              </option>
            ))}
          </Select>
          {running ? (
            <Button icon={Square} onClick={() => void api.CancelAppCalls(appId).catch(toastError)}>
              Cancel
            </Button>
          ) : (
            <Button icon={Play} disabled={!tool} onClick={call}>
              Call
            </Button>
          )}
        </div>
      )}
      <div className="flex min-h-0 flex-1 flex-col gap-2 overflow-y-auto px-4 py-3">
        {failure && <Warning text={failure} />}
        {gone !== undefined && <Warning role="alert" text={`The app no longer lists ${gone}.`} />}
        {tools?.length === 0 && !failure && <p className="text-faint">The app lists no tools now.</p>}
        {tool?.description && <Description key={`about ${tool.name}`} text={tool.description} />}
        {tool?.shape && (
          <SchemaForm
            key={tool.name}
            shape={tool.shape}
            draftId={`${appId} ${tool.name}`}
            value={draft}
            onChange={(text) => setDrafts((before) => new Map(before).set(tool.name, text))}
            problems={problems}
            onSubmit={call}
          />
        )}
        {last && <Answer {...last} />}
      </div>
    </section>
  );
}

interface Ending {
  name: string;
  result?: AppResult;
  failure?: string;
}

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

function Answer({ name, result, failure }: Ending) {
  return (
    <section
      ref={reveal}
      aria-label="The app's answer"
      className="mt-1 flex scroll-my-3 flex-col gap-2 border-t pt-3"
    >
      <p role="status" className="flex items-center gap-2 text-sm">
        <Visible className="mono truncate font-medium" text={name} />
        {result && !result.isError ? (
          <Badge tone="ok">OK</Badge>
        ) : (
          <Badge tone="danger">{result ? "Tool error" : "No result"}</Badge>
        )}
      </p>
      {failure && <Verbatim text={failure} />}
      {result?.parts.length === 0 && <p className="text-faint text-sm">The result has no content.</p>}
      {result?.parts.map(({ text, image }, at) =>
        image ? (
          // biome-ignore lint/suspicious/noArrayIndexKey: a result never changes.
          <img key={at} src={image} alt="From the app" className="max-w-full self-start rounded-md border" />
        ) : (
          // biome-ignore lint/suspicious/noArrayIndexKey: a result never changes.
          <Verbatim key={at} text={text} />
        ),
      )}
    </section>
  );
}
