import { api, type FlowEdit } from "@/api";
import type { Point } from "@/state/dragging";
import { editFlow, selectStep } from "@/state/flows";
import { methodOf } from "@/state/kinds";
import type { Place } from "@/state/tabs";
import { toastError } from "@/ui";
import { initialArguments } from "@/widgets/schema-form";

/** Appends a step with the arguments of an untouched form, and selects it. */
export async function addStep(path: string, { server, kind, name }: Place, at?: Point) {
  const definition = await api.Definition(server, kind, name).catch(toastError);
  if (!definition) return;
  const request = { server, name, method: methodOf({ kind }), arguments: initialArguments(definition.shape) };
  const placing: FlowEdit[] = at ? [{ op: "place", ...at }] : [];
  const id = await editFlow(path, { op: kind === "template" ? "addTemplate" : "add", request }, ...placing);
  if (id) selectStep(path, id);
}
