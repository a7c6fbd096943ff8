// A tool, a prompt and a template with long names, whose fields sound like secrets or are some.
import { serve, text } from "./stdio.mjs";

const string = { type: "string" };
const fields = ["key", "project_key", "session_id", "phrase", "password"];

serve(
  "tracker",
  {
    move_an_issue_to_another_project_and_notify_everyone_who_watches_it: {
      properties: { issue_key: string, password: string, token: string, note: string },
      run: () => ({ content: [text("Moved")] }),
    },
  },
  {
    initialize: () => ({
      protocolVersion: "2025-11-25",
      capabilities: { tools: {}, prompts: {}, resources: {}, completions: {} },
      serverInfo: { name: "tracker", version: "1.0.0" },
    }),
    "prompts/list": () => ({
      prompts: [
        {
          name: "summarize_everything_that_happened_in_a_project_during_one_session",
          arguments: fields.map((name) => ({ name })),
        },
      ],
    }),
    "prompts/get": (params) => ({
      messages: [{ role: "user", content: text(`Summarize ${Object.values(params.arguments).join(", ")}`) }],
    }),
    "resources/list": () => ({ resources: [] }),
    "resources/templates/list": () => ({
      resourceTemplates: [
        {
          name: "attachments_of_an_issue_as_they_were_seen_during_one_session",
          uriTemplate: "tracker://projects/{project_key}/issues/{key}/{phrase}{?session_id,password}",
        },
      ],
    }),
    "resources/read": ({ uri }) => ({ contents: [{ uri, text: "No attachments" }] }),
    "completion/complete": ({ argument }) => ({
      completion: { values: [`${argument.name}-1`, `${argument.name}-2`] },
    }),
  },
);
