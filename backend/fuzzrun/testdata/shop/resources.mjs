import { orderOf, orders, productOf } from "./data.mjs";
import { readNote } from "./notes.mjs";
import { mended, refuse } from "./registry.mjs";

const fixed = { "shop://returns": "Return within 30 days.", "shop://about": "A tea shop in Ghent." };
export const resources = Object.keys(fixed).map((uri) => ({ uri, name: uri.slice("shop://".length) }));
export const resourceTemplates = [
  { name: "product", uriTemplate: "shop://products/{sku}" },
  { name: "order", uriTemplate: "shop://orders/{order_id}" },
  { name: "note", uriTemplate: "shop://notes/{path}" },
];

const readers = {
  products: (sku) => productOf(sku).name,
  orders: (id) => (mended ? orderOf(id) : orders.find((order) => order.id === id)).status,
  notes: readNote,
};

export function readResource({ uri }) {
  if (typeof uri !== "string") refuse("uri must be a string.");
  if (uri === "shop://about" && !mended) return { contents: [{ uri, content: fixed[uri] }] };
  if (Object.hasOwn(fixed, uri)) return { contents: [{ uri, text: fixed[uri] }] };
  const [, kind, key] =
    uri.match(/^shop:\/\/(products|orders|notes)\/([^/]+)$/) ?? refuse("No such resource.");
  return { contents: [{ uri, text: readers[kind](decode(key)) }] };
}

function decode(key) {
  try {
    return decodeURIComponent(key);
  } catch {
    refuse("The URI has a broken percent escape.");
  }
}
