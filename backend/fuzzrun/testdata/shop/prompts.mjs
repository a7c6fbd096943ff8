import { productOf } from "./data.mjs";
import { mended, refuse } from "./registry.mjs";
import { fault, object, text } from "./schema.mjs";

export const prompts = [
  { name: "describe_product", arguments: [{ name: "sku", required: true }, { name: "tone" }] },
  { name: "answer_complaint", arguments: [{ name: "complaint", required: true }] },
  { name: "weekly_review", arguments: [] },
];

const turn = (role, text) => ({ role, content: { type: "text", text } });
const writers = {
  describe_product: ({ sku, tone }) => [
    ...(tone ? [turn(mended ? "user" : "system", `Keep the tone ${tone}.`)] : []),
    turn("user", `Describe ${productOf(sku).name} for the web shop.`),
  ],
  answer_complaint: ({ complaint }) => [turn("user", `Answer this complaint kindly: ${complaint}`)],
  weekly_review: () => [turn("user", "Sum up this week's sales and alerts.")],
};

export function getPrompt({ name, arguments: args = {} }) {
  const prompt = prompts.find((prompt) => prompt.name === name) ?? refuse("No such prompt.");
  const members = prompt.arguments.map((a) => [
    a.required ? a.name : `${a.name}?`,
    text({ maxLength: 20000 }),
  ]);
  const problem = fault(object(Object.fromEntries(members)), args, "arguments");
  if (problem && (mended || name !== "answer_complaint")) refuse(problem);
  return { messages: writers[name](args) };
}
