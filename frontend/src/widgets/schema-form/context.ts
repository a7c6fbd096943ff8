import { createContext, type KeyboardEvent, use } from "react";
import type { Mark, NameMark, Problem, Shape } from "@/api";
import { runOnEnter } from "@/ui";
import type { Json } from "./json";
import type { ShapeNode } from "./nodes";

/** Values for a top-level field, given what is typed of it and the whole draft. */
export type Suggest = (field: string, typed: string, draft: string) => Promise<string[]>;

export type OnMark = (marked: NameMark, earlier: Mark) => void;

export interface Form {
  shape: Shape;
  /** Unique to this form, as a prefix for element ids. */
  id: string;
  /** Undefined removes the value. */
  set(pointer: string, value: Json | undefined): void;
  submit(): void;
  inOrder?: boolean;
  expressions?: boolean;
  suggest?: (field: string, typed: string) => Promise<string[]>;
  /** Undefined in a form whose fields cannot be marked. */
  marks?: NameMark[];
  onMark: OnMark;
  /** Pointers to the values that the history hides. */
  secretFields?: string[];
}

/** One place in the draft, with what the Shape says of it. */
export interface Slot {
  node: ShapeNode;
  pointer: string;
  /** Undefined when it is not set. */
  value: Json | undefined;
  /** An optional slot is left out once cleared. A row, such as a list's item, always has a value. */
  presence: "optional" | "required" | "row";
  /** The problems at this pointer and below it. */
  problems: Problem[];
}

export const FormContext = createContext<Form | undefined>(undefined);

export function useForm(): Form {
  const form = use(FormContext);
  if (!form) throw new Error("A field must be inside a SchemaForm.");
  return form;
}

export function submitOnEnter(form: Form, event: KeyboardEvent) {
  runOnEnter(event.nativeEvent, form.submit);
}
