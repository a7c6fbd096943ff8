/** The issues of one project, in memory. */
export class Tracker {
  constructor(project) {
    this.project = project;
    this.issues = [];
    for (const title of [
      "Search ignores accents",
      "Export drops the last row",
      "Dark theme has low contrast",
    ]) {
      this.create(title);
    }
  }

  create(title) {
    if (typeof title !== "string" || !title.trim()) throw new Error("An issue needs a title.");
    const issue = { key: `${this.project}-${this.issues.length + 1}`, title, status: "open" };
    this.issues.push(issue);
    return issue;
  }

  get(key) {
    const issue = this.issues.find((each) => each.key === key);
    if (!issue) throw new Error(`There is no issue ${key}.`);
    return issue;
  }

  list(status, limit) {
    if (![undefined, "open", "closed"].includes(status)) throw new Error("status must be open or closed.");
    if (!Number.isInteger(limit) || limit < 1 || limit > 50) throw new Error("limit must be from 1 to 50.");
    return this.issues.filter((issue) => !status || issue.status === status).slice(0, limit);
  }
}

const object = (properties, required = []) => ({ type: "object", properties, required });
const key = { type: "string", description: "The issue's key, such as SANDBOX-1." };
const title = { type: "string", description: "One line that says what is wrong." };
const status = { type: "string", enum: ["open", "closed"], description: "Whether it is still to be done." };
const issue = object({ key, title, status }, ["key", "title", "status"]);

export const tools = [
  {
    name: "list_issues",
    description: "Lists the project's issues, oldest first.",
    inputSchema: object({
      status,
      limit: {
        type: "integer",
        minimum: 1,
        maximum: 50,
        default: 20,
        description: "The most to return, from 1 to 50.",
      },
    }),
    outputSchema: object({ issues: { type: "array", items: issue } }, ["issues"]),
    annotations: { readOnlyHint: true },
    run: (tracker, { status, limit = 20 }) => ({ issues: tracker.list(status, limit) }),
  },
  {
    name: "get_issue",
    description: "Returns one issue by its key.",
    inputSchema: object({ key }, ["key"]),
    outputSchema: issue,
    annotations: { readOnlyHint: true },
    run: (tracker, { key }) => tracker.get(key),
  },
  {
    name: "create_issue",
    description: "Opens a new issue, and returns it with its key.",
    inputSchema: object({ title }, ["title"]),
    outputSchema: issue,
    annotations: { destructiveHint: false },
    run: (tracker, { title }) => tracker.create(title),
  },
  {
    name: "close_issue",
    description: "Marks an issue as done.",
    inputSchema: object({ key }, ["key"]),
    outputSchema: issue,
    annotations: { destructiveHint: false, idempotentHint: true },
    run: (tracker, { key }) => Object.assign(tracker.get(key), { status: "closed" }),
  },
  {
    name: "rename_issue",
    description: "Gives an issue another title.",
    inputSchema: object({ key, title }, ["key", "title"]),
    outputSchema: issue,
    annotations: { destructiveHint: true, idempotentHint: true },
    run: (tracker, { key, title }) => Object.assign(tracker.get(key), { title }),
  },
];
