// Tools whose fields need more than a text box, and one with 300 fields. Each echoes its arguments.
import { serve, text } from "./stdio.mjs";

const codes = { enum: Array.from({ length: 5000 }, (_, at) => `code-${at}`) };
const run = (given) => ({ content: [text(`Received ${JSON.stringify(given)}`)], structuredContent: given });

serve("controls", {
  upload: {
    properties: {
      due: { type: "string", format: "date-time" },
      content: { type: "string", contentEncoding: "base64" },
      notes: { type: "string", contentMediaType: "text/markdown" },
      code: codes,
      tags: { type: "array", items: codes, uniqueItems: true },
    },
    run,
  },
  count: {
    properties: { size: { type: "integer", minimum: 10, multipleOf: 4 }, unit: { enum: ["gram", "ounce"] } },
    required: ["size"],
    outputSchema: { type: "object", properties: { size: { type: "string" } } },
    run,
  },
  label: {
    properties: {
      owners: {
        type: "array",
        items: {
          oneOf: [
            { title: "Person", type: "object", properties: { name: { type: "string" } } },
            { title: "Team", type: "object", properties: { slug: { type: "string" } } },
          ],
        },
      },
      params: { type: "array", items: { type: ["string", "number"] } },
      notes: { type: "object", additionalProperties: { type: ["string", "number"] } },
      labels: {
        type: "object",
        properties: { e: { type: "string" } },
        additionalProperties: { type: "string" },
      },
    },
    required: ["labels", "owners"],
    run,
  },
  measure: {
    properties: {
      ids: { type: "array", items: { type: "integer" } },
      weights: { type: "object", additionalProperties: { type: "number" } },
      point: { type: "array", prefixItems: [{ type: "number" }], items: false },
      mixed: { type: "array", items: { type: ["string", "number"] } },
      limits: { type: "array", items: { type: ["boolean", "number"] } },
      extra: { type: ["string", "object"] },
      units: { type: "array", items: { enum: ["g", "gr"] }, uniqueItems: true },
    },
    run,
  },
  wide: {
    properties: {
      code: codes,
      ...Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`field${at}`, { type: "string" }])),
    },
    run,
  },
});
