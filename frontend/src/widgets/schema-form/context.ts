import { createContext, type KeyboardEvent, use } from "react";
import type { Mark, NameMark, Problem, Shape } from "@/api";
import { runOnEnter } from "@/ui";
import type { Json } from "./json";
import type { ShapeNode } from "./nodes";

/** Values for a top-level field, given what is typed of it and the whole draft. */
export type Suggest = (field: string, typed: string, draft: string) => Promise<string[]>;

export type OnMark = (marked: NameMark, earlier: Mark) => void;

/** What a form is told, and hands on to its fields as it is. */
export interface FormSettings {
  shape: Shape;
  /** Names the draft, so that what its unions' other variants held outlives this form. */
  draftId?: string;
  /** Keeps the fields as declared, instead of putting the required ones first. */
  inOrder?: boolean;
  /** Lets a string with `${{ }}` in it stand for a value of any type, as it does in a flow. */
  expressions?: boolean;
  /** The names that are marked secret or plain. With it, each field's menu offers marks. Must keep its identity. */
  marks?: NameMark[];
  /** Pointers to further values that get a password box, as the history hides them. Must keep its identity. */
  secretFields?: string[];
}

export interface Form extends FormSettings {
  /** Unique to this form, as a prefix for element ids. */
  id: string;
  /** Undefined removes the value. */
  set(pointer: string, value: Json | undefined): void;
  submit(): void;
  /** Where a pointer's variants are remembered. It differs from the pointer inside a row that repeats a key. */
  memoryPointer(pointer: string): string;

  suggest?: (field: string, typed: string) => Promise<string[]>;
  onMark: OnMark;
  onLeaveVariant(): void;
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
