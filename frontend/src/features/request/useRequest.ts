import { useMemo } from "react";
import { api } from "@/api";
import { useDraft } from "@/state/drafts";
import { useLive } from "@/state/live";
import { useMarks } from "@/state/marks";
import { useServer } from "@/state/servers";
import type { Tab } from "@/state/tabs";
import { initialArguments } from "@/widgets/schema-form";

/** A tab's definition and its draft. An empty draft stands for `initial`, the arguments of an untouched form. */
export function useRequest(tab: Tab) {
  const { server, kind, name } = tab;
  const revision = useServer(server)?.catalogRevision;
  const { data: definition, error } = useLive(api.Definition, [server, kind, name], {
    revision,
    keepPrevious: true,
  });
  const [draft, setDraft] = useDraft(tab);
  const [meta, setMeta] = useDraft(tab, "meta");
  const [asTask, setAsTask] = useDraft(tab, "asTask");
  const marks = useMarks(tab);
  const shape = definition?.shape;
  const initial = useMemo(() => initialArguments(shape), [shape]);
  // A form drawn before its marks would show a secret for a moment.
  const loaded = ![draft, meta, asTask, marks].includes(undefined) && Boolean(definition || error);
  return {
    definition,
    error,
    revision,
    loaded,
    marks,
    draft: draft ?? "",
    setDraft,
    initial,
    meta: meta ?? "",
    setMeta,
    asTask: Boolean(asTask),
    setAsTask: (on: boolean) => setAsTask(on ? "true" : ""),
  };
}

export type TabRequest = ReturnType<typeof useRequest>;
