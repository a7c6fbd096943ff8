import { customerOf, customers, orders, paymentKey } from "./data.mjs";
import { json, mended, reader, say } from "./registry.mjs";
import { choice, int, list, text } from "./schema.mjs";

const ordersOf = (id) => orders.filter((order) => order.customer_id === id);

reader("find_customers", "Find customers by name.", { "name?": text() }, ({ name = "" }) => {
  // Stands for a query that is built by joining strings.
  if (!mended && name.replaceAll("''", "").includes("'")) {
    return { ...say(`SQLITE_ERROR: unrecognized token: "'"`), isError: true };
  }
  return json({ customers: customers.filter((c) => c.name.toLowerCase().includes(name.toLowerCase())) });
});

const lookup = { customer_id: text(), "include?": list(choice("orders", "billing")) };
reader("get_customer", "Get a customer.", lookup, ({ customer_id, include = [] }) => {
  const customer = { ...customerOf(customer_id) };
  if (include.includes("orders")) customer.orders = ordersOf(customer_id).slice(-5);
  if (include.includes("billing")) customer.billing = mended ? { by: "card" } : { api_key: paymentKey };
  return json(customer);
});

reader("top_customers", "Rank customers by orders.", { "limit?": int(1, 10, { default: 3 }) }, (args) => {
  const ranked = customers.map(({ id, name }) => ({ id, name, orders: ordersOf(id).length }));
  const limit = typeof args.limit === "number" ? args.limit : 3;
  return json({ customers: ranked.sort((a, b) => b.orders - a.orders).slice(0, limit) });
}).unchecked("limit");

reader("suggest_gift", "Suggest a gift, after asking for a budget.", {}, async (_, ask) => {
  const answer = await ask("What is your budget in euros?", { budget: { type: "number" } });
  return say(answer?.budget < 30 ? "A stone cup." : "The tasting box.");
});
