import { applyEdits, findNodeAtLocation, format, type ParseError, parseTree } from "jsonc-parser";

/** The method under which the backend sends text as the whole frame. */
export const RAW = "raw";

export interface Message {
  method: string;
  params: string;
}

export const isNotification = (method: string) => method.startsWith("notifications/");

/** Longer text stays as it is: laying it out would stall the window. */
const LONGEST_INDENTED = 20_000;

export function indented(json: string): string {
  if (json.length > LONGEST_INDENTED) return json;
  return applyEdits(json, format(json, undefined, { insertSpaces: true, tabSize: 2 }));
}

/** A message written out as a frame. Params stay text, so that no number is rounded. */
export function toFrame({ method, params }: Message): string {
  if (!method) return params;
  const id = isNotification(method) ? "" : '"id":"raw",';
  // On stdio a line break would end the frame.
  const oneLine = params.trim().replace(/\s*[\r\n]\s*/g, " ");
  return `{"jsonrpc":"2.0",${id}"method":${JSON.stringify(method)}${oneLine && `,"params":${oneLine}`}}`;
}

/** The reverse of toFrame. Text that is no message is kept whole, as params. */
export function fromFrame(text: string): Message {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: true });
  const method = tree && findNodeAtLocation(tree, ["method"]);
  if (!tree || errors.length > 0 || method?.type !== "string") return { method: "", params: text };
  const params = findNodeAtLocation(tree, ["params"]);
  return {
    method: method.value,
    params: params ? text.slice(params.offset, params.offset + params.length) : "",
  };
}
