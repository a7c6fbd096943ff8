import { useState } from "react";
import type { Problem } from "@/api";
import { JsonEditor } from "@/widgets/json-editor";
import { completionsAt, ProblemList, parseJson } from "@/widgets/schema-form";
import type { TabRequest } from "./useRequest";

export function JsonView({ request, problems }: { request: TabRequest; problems: Problem[] }) {
  const { draft, setDraft, initial, error } = request;
  const shape = request.definition?.shape;
  // An editor that the user emptied stays empty, with what would be sent as its placeholder.
  const [emptied, setEmptied] = useState(false);
  return (
    <>
      {error && (
        <p className="border-b bg-panel px-4 py-2 text-muted text-sm wrap-anywhere">
          There is no form: {error.message}.
        </p>
      )}
      <JsonEditor
        label="Arguments as JSON"
        value={draft || (emptied ? "" : initial)}
        placeholder={initial}
        complete={shape && ((text, offset) => completionsAt(shape, text, offset))}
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

export function MetaView({ request: { meta, setMeta } }: { request: TabRequest }) {
  const unusable = meta.trim() !== "" && parseJson(meta)?.type !== "object";
  return (
    <>
      <p className="shrink-0 px-4 pt-3 pb-1 text-faint text-sm">
        A JSON object that is sent as this call's <span className="mono">_meta</span>, beside the keys that
        Patchbay adds.
      </p>
      <JsonEditor
        label="_meta as JSON"
        value={meta}
        placeholder='{ "example.com/trace": "…" }'
        onChange={setMeta}
      />
      {unusable && (
        <p className="shrink-0 border-t px-4 py-2 text-danger text-sm">
          Not a JSON object, so it cannot be sent.
        </p>
      )}
    </>
  );
}
