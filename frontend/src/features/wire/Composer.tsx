import { Send, SquareTerminal } from "lucide-react";
import { useState } from "react";
import type { CallRequest } from "@/api";
import { actionProps, runAction, useAction } from "@/state/actions";
import { copyAsCommand, useRunning } from "@/state/calls";
import { currentDraft, useDraft } from "@/state/drafts";
import { saveRequest } from "@/state/saved";
import { useServer } from "@/state/servers";
import type { Tab } from "@/state/tabs";
import { Button, Checkbox, IconButton, Tabs, verbatim } from "@/ui";
import { useExactText } from "@/ui/useExactText";
import { JsonEditor } from "@/widgets/json-editor";
import { RunButton } from "@/widgets/run-button";
import { MethodInput } from "./MethodInput";
import { fromFrame, isNotification, type Message, RAW, toFrame } from "./raw";

function draftedRequest(tab: Tab): CallRequest {
  const method = currentDraft(tab, "method")?.trim() ?? "";
  const meta = method === RAW ? "" : currentDraft(tab, "meta");
  return { server: tab.server, method, name: "", arguments: currentDraft(tab) ?? "", meta };
}

function explain(method: string): string {
  if (method === RAW) return "Sent exactly as written, valid or not. On stdio each line is a frame.";
  if (isNotification(method)) return "A notification has no id, and gets no reply.";
  return "Patchbay adds the id, and the _meta that the revision requires.";
}

/** Not the JSON editor, which closes the brackets that one may mean to leave open. */
function FrameText({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  const box = useExactText<HTMLTextAreaElement>(value, onChange);
  return (
    <textarea
      aria-label="Frame text"
      placeholder="A whole frame, a batch, or anything else"
      {...verbatim}
      className="mono min-h-0 flex-1 resize-none px-4 py-3 leading-5 outline-none focus-visible:shadow-[inset_2px_0_var(--color-accent)]"
      {...box}
    />
  );
}

/** The request side of a tab that sends any method, a notification, or raw text. */
export function Composer({ tab }: { tab: Tab }) {
  const [method, setMethod] = useDraft(tab, "method");
  const [params, setParams] = useDraft(tab);
  const [meta, setMeta] = useDraft(tab, "meta");
  const [view, setView] = useState<"params" | "meta">("params");
  const server = useServer(tab.server);
  const raw = method === RAW;
  const loaded = method !== undefined && params !== undefined && meta !== undefined;
  const ready = loaded && (raw ? params : method.trim()) !== "";

  const running = useRunning(tab, () => draftedRequest(tab), ready);
  useAction("copyCommand", () => copyAsCommand(draftedRequest(tab)), ready);
  useAction("saveRequest", () => saveRequest(draftedRequest(tab), tab.callId), ready && !raw);
  if (!loaded) return null;

  const write = (message: Message) => {
    setMethod(message.method);
    setParams(message.params);
    setView("params");
  };
  const toggleRaw = () =>
    write(raw ? fromFrame(params) : { method: RAW, params: toFrame({ method, params }) });

  return (
    <div className="flex h-full flex-col">
      <header className="flex h-9 shrink-0 items-center gap-1.5 border-b px-2">
        <h2 className="sr-only">Compose a message to {tab.server}</h2>
        <MethodInput
          value={method}
          revision={server?.info?.protocol ?? server?.definition.protocol ?? ""}
          onChange={setMethod}
          onPick={write}
        />
        <RunButton verb="Send" icon={Send} {...running} />
      </header>
      <Tabs
        label="Message"
        className="flex-1"
        tabs={[
          { id: "params", label: raw ? "Text" : "Params" },
          { id: "meta", label: meta.trim() ? "_meta •" : "_meta", disabled: raw },
        ]}
        value={raw ? "params" : view}
        onChange={setView}
        trailing={
          <>
            <Checkbox
              label="Raw text"
              className="mr-2 text-muted text-sm whitespace-nowrap"
              checked={raw}
              onChange={toggleRaw}
            />
            <IconButton icon={SquareTerminal} disabled={!ready} {...actionProps("copyCommand")} />
            <Button
              variant="ghost"
              size="sm"
              disabled={!ready || raw}
              onClick={() => runAction("saveRequest")}
            >
              Save as test
            </Button>
          </>
        }
      >
        {raw ? (
          <FrameText value={params} onChange={setParams} />
        ) : view === "params" ? (
          <JsonEditor label="Params" placeholder="No params" value={params} onChange={setParams} />
        ) : (
          <JsonEditor
            label="_meta"
            placeholder="A JSON object to send as _meta"
            value={meta}
            onChange={setMeta}
          />
        )}
      </Tabs>
      <p className="shrink-0 px-4 py-2 text-faint text-sm">{explain(method)}</p>
    </div>
  );
}
