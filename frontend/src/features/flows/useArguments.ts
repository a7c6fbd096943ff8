import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { FlowStep } from "@/api";
import { editFlow } from "@/state/flows";
import { isTextField } from "@/ui";
import { rebased } from "@/widgets/schema-form";

interface Draft {
  /** The arguments when the edit began. */
  base: string;
  text: string;
  written?: Promise<boolean>;
}

/**
 * A step's arguments while they are edited. Text is written when its field is left, so that a
 * half-typed expression or secret never reaches the file, and one field is one step to undo.
 */
export function useArguments(path: string, step: FlowStep) {
  const [shown, setShown] = useState<Draft>();
  const [refused, setRefused] = useState(false);
  const draft = useRef<Draft>(undefined);

  /** Resolves to whether the file has every edit. */
  const write = async () => {
    const mine = draft.current;
    if (!mine) return true;
    const value = rebased(mine.base, mine.text, step.args);
    mine.written ??= editFlow(path, {
      op: "set",
      step: step.id,
      key: "args",
      value: value === "{}" ? "" : value,
    }).then((id) => {
      const accepted = id !== undefined;
      setRefused(!accepted);
      if (accepted && draft.current === mine) {
        draft.current = undefined;
        setShown(undefined);
      } else if (accepted && draft.current) draft.current.base = mine.text;
      return accepted;
    });
    return mine.written;
  };

  const change = (text: string) => {
    draft.current = { base: draft.current?.base ?? step.args, text };
    setShown(draft.current);
    if (!isTextField(document.activeElement)) void write();
  };

  const leave = useEffectEvent(write);
  useEffect(() => () => void leave(), []);

  return { text: shown?.text ?? step.args, edited: shown !== undefined, refused, change, write };
}
