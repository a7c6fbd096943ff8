import { randomUUID } from "node:crypto";
import { alerts, databaseURL } from "./data.mjs";
import { json, mended, reader } from "./registry.mjs";
import { choice, text } from "./schema.mjs";

export const usage = { calls: 0 };
reader("server_status", "Get the time and the number of calls so far.", {}, () => {
  return json({ now: new Date().toISOString(), calls: usage.calls, request_id: randomUUID() });
});

reader("get_settings", "Get the shop's settings.", { section: choice("shop", "tax", "storage") }, (args) => {
  const storage = mended ? { engine: "postgres", password_set: true } : { url: databaseURL };
  return json({ shop: { name: "Leaf & Kettle" }, tax: { percent: 21 }, storage }[args.section]);
});

reader("count_alerts", "Count the unread alerts.", {}, () => {
  return json({ unread: alerts.filter((alert) => !alert.read).length });
});

reader("list_alerts", "List the alerts.", {}, () => {
  if (!mended) for (const alert of alerts) alert.read = true;
  return json({ alerts: alerts.map((alert) => alert.text) });
});

const articles = [
  "If the till shows TypeError: Cannot read properties of undefined, update its app.",
  "An Internal Server Error or a NullPointerException at checkout means that the bank is down.",
  "SQLITE_BUSY: database is locked is harmless during the nightly backup.",
];
reader("search_help", "Search the help articles.", { query: text() }, ({ query }) => {
  return json({ articles: articles.filter((a) => a.toLowerCase().includes(query.toLowerCase())) });
});
