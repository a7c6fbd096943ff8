export interface StandardMethod {
  method: string;
  about: string;
  params?: object;
  /** The first revision that has it, and the first that no longer does. */
  since?: string;
  until?: string;
}

const tasks = "2025-11-25";
const stateless = "2026-07-28";

const standard: StandardMethod[] = [
  { method: "ping", about: "Check that it answers", until: stateless },
  { method: "server/discover", about: "Revisions and capabilities", since: stateless },
  { method: "tools/list", about: "One page of tools" },
  { method: "tools/call", about: "Call a tool", params: { name: "", arguments: {} } },
  { method: "resources/list", about: "One page of resources" },
  { method: "resources/templates/list", about: "One page of templates" },
  { method: "resources/read", about: "Read a resource", params: { uri: "" } },
  { method: "resources/subscribe", about: "Ask for updates", params: { uri: "" }, until: stateless },
  { method: "resources/unsubscribe", about: "End updates", params: { uri: "" }, until: stateless },
  {
    method: "subscriptions/listen",
    about: "Stream changes",
    params: { notifications: { toolsListChanged: true } },
    since: stateless,
  },
  { method: "prompts/list", about: "One page of prompts" },
  { method: "prompts/get", about: "Render a prompt", params: { name: "", arguments: {} } },
  {
    method: "completion/complete",
    about: "Complete an argument",
    params: { ref: { type: "ref/prompt", name: "" }, argument: { name: "", value: "" } },
  },
  { method: "logging/setLevel", about: "Set the log level", params: { level: "debug" }, until: stateless },
  { method: "tasks/get", about: "A task's status", params: { taskId: "" }, since: tasks },
  {
    method: "tasks/result",
    about: "A task's result",
    params: { taskId: "" },
    since: tasks,
    until: stateless,
  },
  { method: "tasks/list", about: "One page of tasks", since: tasks, until: stateless },
  {
    method: "tasks/update",
    about: "Answer a task",
    params: { taskId: "", inputResponses: {} },
    since: stateless,
  },
  { method: "tasks/cancel", about: "Cancel a task", params: { taskId: "" }, since: tasks },
  {
    method: "initialize",
    about: "Shake hands again",
    params: { protocolVersion: tasks, capabilities: {}, clientInfo: { name: "patchbay", version: "0" } },
    until: stateless,
  },
  { method: "notifications/cancelled", about: "Withdraw a request", params: { requestId: 0, reason: "" } },
  { method: "notifications/initialized", about: "End the handshake", until: stateless },
  { method: "notifications/roots/list_changed", about: "Announce new roots", until: stateless },
];

/** The standard methods that match what is typed, those of the revision in use first. A whole name matches all. */
export function suggest(typed: string, revision: string | undefined) {
  const part = standard.some(({ method }) => method === typed) ? "" : typed.trim().toLowerCase();
  return standard
    .filter(({ method }) => method.toLowerCase().includes(part))
    .map(({ method, about, params, since = "", until = "9999" }) => {
      const absent = revision !== undefined && (revision < since || revision >= until);
      return {
        method,
        absent,
        about: absent ? `Not in ${revision}` : about,
        params: params ? JSON.stringify(params, null, 2) : "",
      };
    })
    .sort((a, b) => Number(a.absent) - Number(b.absent));
}

export type Suggestion = ReturnType<typeof suggest>[number];
