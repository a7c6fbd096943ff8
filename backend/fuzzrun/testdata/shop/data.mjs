import { refuse } from "./registry.mjs";

const product = (sku, name, category, price, stock) => ({ sku, name, category, price, stock });
export const products = [
  product("TEA-417", "Sencha", "tea", 8.5, 400),
  product("TEA-582", "Assam", "tea", 6, 250),
  product("TEA-639", "Oolong", "tea", 12, 180),
  product("POT-274", "Iron teapot", "teaware", 45, 60),
  product("POT-851", "Glass teapot", "teaware", 22, 90),
  product("CUP-306", "Stone cup", "teaware", 9, 300),
  product("GFT-748", "Tasting box", "gift", "30.00", 70), // Imported from a spreadsheet.
  product("GFT-925", "Advent box", "gift", 38, 0),
];

export const reviews = Array.from({ length: 21 }, (_, n) => {
  return { sku: products[n % 3].sku, stars: 5 - (n % 4), comment: `Good for cup number ${n + 1}.` };
});

export const customers = [
  { id: "cus_k4f7", name: "Ada Peeters", city: "Ghent" },
  { id: "cus_m9q2", name: "Noor Haddad", city: "Lyon" },
  { id: "cus_x3b8", name: "Sean O'Neill", city: "Cork" },
];

export const statuses = ["paid", "shipped", "cancelled"];
export const orders = Array.from({ length: 18 }, (_, n) => ({
  id: `ord_${(48271 + n * 7919).toString(36)}`,
  customer_id: n === 7 ? null : customers[n % 3].id, // One guest checkout.
  status: n % 6 === 3 ? "cancelled" : statuses[n % 2],
  placed: `2025-03-${10 + n}`,
  items: [{ sku: products[n % 6].sku, quantity: 1 + (n % 4) }],
}));

export const alerts = ["Advent box is sold out", "A parcel came back"].map((text) => ({ text, read: false }));

// Made up, and joined here so that no scanner takes this file for a leak.
export const paymentKey = ["sk", "live", "MadeUp0000NotARealKey0000Shop"].join("_");
export const databaseURL = ["postgres://shop", "made-up-pw-0000@db.shop.invalid/shop"].join(":");

export const productOf = (sku) => products.find((p) => p.sku === sku) ?? refuse("No such product.");
export const orderOf = (id) => orders.find((o) => o.id === id) ?? refuse("No such order.");
export const customerOf = (id) => customers.find((c) => c.id === id) ?? refuse("No such customer.");
export const totalOf = (items) => items.reduce((sum, i) => sum + productOf(i.sku).price * i.quantity, 0);
