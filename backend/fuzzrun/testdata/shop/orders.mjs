import { randomUUID } from "node:crypto";
import { sku } from "./catalog.mjs";
import { customerOf, orderOf, orders, productOf, statuses, totalOf } from "./data.mjs";
import { json, mended, page, reader, refuse, say, writer } from "./registry.mjs";
import { choice, date, int, list, num, object, text } from "./schema.mjs";

const order_id = text({ description: "An order's id" });
const items = list(object({ sku, quantity: int(1, 20) }), { minItems: 1 });
const status = choice(...statuses);
const withStatus = (status) => orders.filter((order) => !status || order.status === status);

reader("list_orders", "List the orders.", { "status?": status, "cursor?": text() }, ({ status, cursor }) => {
  const rows = withStatus(status).map(({ id, status, placed }) => ({ id, status, placed }));
  return json(status && !mended ? page(rows) : page(rows, cursor));
});

reader("count_orders", "Count the orders.", { "status?": status }, ({ status }) => {
  const count = withStatus(status).length;
  return say(mended ? String(count) : count);
});

reader("get_order", "Get an order.", { order_id }, ({ order_id }) => {
  const order = orderOf(order_id);
  const customer = order.customer_id && customerOf(order.customer_id);
  return json({ ...order, customer: mended ? (customer?.name ?? "Guest") : customer.name });
});

reader("track_order", "Say where an order's parcel is.", { order_id }, ({ order_id }) => {
  const { status } = orderOf(order_id);
  return new Promise((resolve) => {
    if (status === "paid") resolve(say("Being packed."));
    else if (status === "shipped") resolve(say("With the carrier."));
    else if (mended) refuse("The order was cancelled, so it has no parcel.");
  });
});

const format = mended ? choice("text", "html") : choice("text", "html", "pdf");
reader("get_invoice", "Get an order's invoice.", { order_id, "format?": format }, ({ order_id, format }) => {
  const line = `Invoice for ${order_id}: ${totalOf(orderOf(order_id).items)} EUR`;
  if (format === "pdf") {
    console.error("fatal: the PDF renderer is not installed");
    process.exit(1);
  }
  return say(format === "html" ? `<p>${line}</p>` : line);
});

reader("quote_order", "Price a basket without ordering it.", { items }, ({ items }) => {
  const total = totalOf(items);
  if (!mended) takeStock(items);
  return json({ quote_id: randomUUID(), total });
}).returns({ quote_id: text(), total: num() });

function takeStock(items) {
  for (const { sku, quantity } of items) productOf(sku).stock -= quantity;
}

reader("sales_report", "Add up the sales between two days.", { from: date, "to?": date }, ({ from, to }) => {
  const last = to ?? (mended ? "9999-12-31" : refuse("Missing required argument: to"));
  if (last < from) refuse("The period ends before it starts.");
  const sold = orders.filter((o) => o.status !== "cancelled" && o.placed >= from && o.placed <= last);
  return json({ orders: sold.length, total: totalOf(sold.flatMap((order) => order.items)) });
}).returns({ orders: int(), total: num() });

writer("create_order", "Place an order.", { customer_id: text(), items }, ({ customer_id, items }) => {
  customerOf(customer_id);
  if (!Array.isArray(items) || !items.every((item) => item?.sku)) refuse("Each item needs a sku.");
  const wanted = (sku) => items.reduce((sum, item) => sum + (item.sku === sku ? item.quantity : 0), 0);
  const short = items.find(({ sku }) => productOf(sku).stock < wanted(sku));
  if (short) refuse(`Not enough of ${short.sku} in stock.`);
  takeStock(items);
  const id = `ord_${randomUUID().slice(0, 8)}`;
  orders.push({ id, customer_id, status: "paid", placed: new Date().toJSON().slice(0, 10), items });
  return json({ id });
}).unchecked("items");

writer("ship_order", "Hand a paid order to the carrier.", { order_id }, ({ order_id }) => {
  const order = orderOf(order_id);
  if (order.status !== "paid") refuse(`The order is already ${order.status}.`);
  order.status = "shipped";
  return say("Shipped.");
});
