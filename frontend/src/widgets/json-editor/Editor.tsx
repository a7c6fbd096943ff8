import { Annotation } from "@codemirror/state";
import { EditorView, placeholder as placeholderText } from "@codemirror/view";
import { useLayoutEffect, useRef } from "react";
import { completion } from "./completion";
import { jsonEditing } from "./extensions";

/** What could replace a range of the text. An option writes its label unless it has `apply`. */
export interface Completions {
  from: number;
  to: number;
  options: { label: string; apply?: string; detail?: string; boost?: number }[];
}

export type Complete = (text: string, offset: number) => Completions | undefined;

export interface JsonEditorProps {
  label: string;
  value: string;
  /** Called for the user's edits, not for a new `value`. */
  onChange: (text: string) => void;
  placeholder: string;
  complete?: Complete;
}

const fromProps = Annotation.define<true>();

export default function Editor({ label, value, onChange, placeholder, complete }: JsonEditorProps) {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  const latest = useRef({ value, onChange, complete });
  latest.current = { value, onChange, complete };

  useLayoutEffect(() => {
    const view = new EditorView({
      parent: parent.current ?? undefined,
      doc: latest.current.value,
      extensions: [
        jsonEditing,
        completion((text, offset) => latest.current.complete?.(text, offset)),
        placeholderText(placeholder),
        // Editable text takes the focus anyway, but accessibility checkers want it said.
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((transaction) => transaction.annotation(fromProps)))
            latest.current.onChange(state.doc.toString());
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, [label, placeholder]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (view && view.state.doc.toString() !== value)
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert: value },
        annotations: fromProps.of(true),
      });
  }, [value]);

  return <div ref={parent} className="mono min-h-0 flex-1" />;
}
