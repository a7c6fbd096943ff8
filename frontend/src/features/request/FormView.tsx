import { Ban, Braces, TriangleAlert } from "lucide-react";
import { useCallback } from "react";
import { api, type Problem } from "@/api";
import { runAction } from "@/state/actions";
import { openRequest, requestFor } from "@/state/calls";
import { useSecretFields } from "@/state/drafts";
import { hasUri } from "@/state/kinds";
import { useLive } from "@/state/live";
import { markArgument } from "@/state/marks";
import { noteVariantLeft, useDraftId } from "@/state/replacedDrafts";
import { connect } from "@/state/serverActions";
import { useServer } from "@/state/servers";
import type { Tab } from "@/state/tabs";
import { Button, Checkbox, EmptyState, Visible } from "@/ui";
import { SchemaForm, type Suggest } from "@/widgets/schema-form";
import { About } from "./About";
import { ResourceAddress } from "./ResourceAddress";
import type { TabRequest } from "./useRequest";

interface FormViewProps {
  tab: Tab;
  request: TabRequest;
  problems: Problem[];
  onEditJson: () => void;
}

export function FormView({ tab, request, problems, onEditJson }: FormViewProps) {
  const { definition, draft, setDraft, initial } = request;
  const suggest = useCompletions(tab);
  const secretFields = useSecretFields(tab);
  const draftId = useDraftId(tab);
  const argumentsJson = draft || initial;
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto px-4 pt-3 pb-6 *:max-w-2xl">
      {definition?.rejected && (
        <Rejection tab={tab} reasons={definition.problems} argumentsJson={argumentsJson} />
      )}
      {definition && <About definition={definition} />}
      {definition?.shape && tab.kind !== "resource" && (
        <SchemaForm
          key={draftId}
          shape={definition.shape}
          draftId={draftId}
          value={argumentsJson}
          onChange={setDraft}
          problems={problems}
          suggest={suggest}
          marks={request.marks}
          secretFields={secretFields}
          onMark={(marked, earlier) => markArgument(tab, marked, earlier)}
          onLeaveVariant={() => noteVariantLeft(tab)}
          // Earlier arguments narrow the suggestions for later ones.
          inOrder={tab.kind !== "tool"}
          onSubmit={() => runAction("run")}
          fallback={
            <EmptyState icon={Braces} action={<Button onClick={onEditJson}>Edit the JSON</Button>}>
              The arguments are not valid JSON, so the form cannot show them.
            </EmptyState>
          }
        />
      )}
      {definition?.shape?.nodes[0]?.fields?.length ? <SuggestionsHint tab={tab} /> : null}
      {hasUri(tab) && <ResourceAddress tab={tab} argumentsJson={argumentsJson} />}
      {(definition?.taskSupport || request.asTask) && (
        <TaskChoice tab={tab} request={request} required={definition?.taskSupport === "required"} />
      )}
    </div>
  );
}

/** Only while connected, because a click in a field must not start a server. */
function useCompletions(tab: Tab): Suggest | undefined {
  const { server, name } = tab;
  const kind = tab.kind === "prompt" ? "prompt" : "template";
  const connected = useServer(server)?.status === "connected";
  const suggest = useCallback<Suggest>(
    (argument, value, draft) => api.Complete({ server, kind, name, argument, value, arguments: draft }),
    [server, kind, name],
  );
  return connected && tab.kind === kind ? suggest : undefined;
}

function SuggestionsHint({ tab: { server, kind } }: { tab: Tab }) {
  const status = useServer(server)?.status;
  if ((kind !== "prompt" && kind !== "template") || (status !== "disconnected" && status !== "failed"))
    return null;
  return (
    <p role="note" className="flex items-center gap-3 text-faint text-sm">
      <span className="min-w-0">The server can suggest values only while it is connected.</span>
      <Button size="sm" onClick={() => connect(server)}>
        Connect for suggestions
      </Button>
    </p>
  );
}

function TaskChoice({ tab, request, required }: { tab: Tab; request: TabRequest; required: boolean }) {
  const wanted = required || request.asTask;
  const whyNot = useLive(api.WhyNoTask, wanted ? [tab.server, tab.name] : null, {
    revision: request.revision,
  }).data;
  return (
    <div className="border-t pt-3">
      <Checkbox
        label="Run as a task"
        checked={required || request.asTask}
        disabled={required}
        onChange={(checked) => request.setAsTask(checked)}
      />
      {whyNot ? (
        <p role="note" className="flex gap-2.5 text-sm text-warn">
          <TriangleAlert size={14} aria-hidden className="mt-0.5 shrink-0" />
          {whyNot}, so this will be an ordinary call.
        </p>
      ) : (
        <p className="pl-6 text-faint text-sm">
          {required
            ? "This tool runs only as a task."
            : "The server works on, and reports its status until it is done."}
        </p>
      )}
    </div>
  );
}

function Rejection({ tab, reasons, argumentsJson }: { tab: Tab; reasons: string[]; argumentsJson: string }) {
  const compose = () =>
    openRequest({
      ...requestFor(
        tab,
        `{\n  "name": ${JSON.stringify(tab.name)},\n  "arguments": ${argumentsJson.replaceAll("\n", "\n  ")}\n}`,
      ),
      name: "",
    });
  return (
    <div role="note" className="flex gap-2 rounded-md bg-danger-soft px-3 py-2.5">
      <Ban size={14} aria-hidden className="mt-0.5 shrink-0 text-danger" />
      <div className="flex min-w-0 flex-col items-start gap-1 wrap-anywhere">
        {reasons.map((reason) => (
          <p key={reason}>
            <Visible text={reason} />
          </p>
        ))}
        <Button size="sm" className="mt-1" onClick={compose}>
          Call it in the composer
        </Button>
      </div>
    </div>
  );
}
