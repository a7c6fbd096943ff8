// Asks two questions that look alike, one after the other, and tells what the answers were.
import { ask, serve, text } from "./stdio.mjs";

const form = (required) => ({ type: "object", properties: { note: { type: "string" } }, required });

async function askTwice(required) {
  const answers = [];
  for (const message of ["First?", "Second?"])
    answers.push(await ask("elicitation/create", { message, requestedSchema: form(required) }));
  return {
    content: [text(answers.map(({ action, content }) => `${action}:${content?.note ?? ""}`).join(" "))],
  };
}

serve("asks-twice", {
  optional: { run: () => askTwice([]) },
  required: { run: () => askTwice(["note"]) },
});
