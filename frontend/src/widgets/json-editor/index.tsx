import { lazy, Suspense } from "react";
import type { JsonEditorProps } from "./Editor";

export type { Completions } from "./Editor";

const Editor = lazy(() => import("./Editor"));

/** A text editor for JSON that fills its parent. CodeMirror loads on first use. */
export function JsonEditor(props: JsonEditorProps) {
  return (
    <Suspense fallback={<div className="min-h-0 flex-1" />}>
      <Editor {...props} />
    </Suspense>
  );
}
