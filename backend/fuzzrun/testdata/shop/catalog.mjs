import { productOf, products, reviews } from "./data.mjs";
import { json, mended, page, reader, refuse, say, writer } from "./registry.mjs";
import { choice, flag, int, list, num, text } from "./schema.mjs";

export const sku = text({ pattern: "^[A-Z]{3}-[0-9]{3}$", description: "A product's SKU" });
const reviewsOf = (sku) => reviews.filter((review) => review.sku === productOf(sku).sku);

const sort = mended ? choice("name", "price") : choice("name", "price", "rating");
reader("list_products", "List the products.", { "sort?": sort, "cursor?": text() }, (args) => {
  const sorters = { name: (a, b) => a.name.localeCompare(b.name), price: (a, b) => a.price - b.price };
  const sorter = sorters[args.sort ?? "name"] ?? refuse(`Unsupported sort: ${args.sort}`);
  const rows = products.toSorted(sorter).map(({ sku, name }) => ({ sku, name }));
  return json(page(rows, args.cursor));
});

reader("search_products", "Find products by name.", { query: text() }, ({ query }) => {
  const matches = (name) => (mended ? name.includes(query.toLowerCase()) : new RegExp(query, "i").test(name));
  const found = products.filter((product) => matches(product.name.toLowerCase()));
  return json({ items: found.map(({ sku, name }) => ({ sku, name })) });
});

reader("get_product", "Get a product's details and stock.", { sku }, ({ sku }) => {
  const product = productOf(sku);
  return json(mended ? { ...product, price: Number(product.price) } : product);
}).returns({ sku, name: text(), category: text(), price: num(), stock: int() });

const skus = list(sku, mended ? { minItems: 1 } : {});
reader("cheapest_of", "Name the cheapest of some products.", { skus }, ({ skus }) => {
  return say(skus.map(productOf).reduce((a, b) => (Number(a.price) <= Number(b.price) ? a : b)).name);
});

reader("list_reviews", "List a product's reviews.", { sku, "cursor?": text() }, ({ sku, cursor }) => {
  const found = page(reviewsOf(sku), cursor);
  if (!mended) found.nextCursor = `p${Number(cursor?.slice(1) ?? 0) + 5}`;
  return json(found);
});

reader("product_rating", "Get a product's average stars.", { sku }, ({ sku }) => {
  const stars = reviewsOf(sku).map((review) => review.stars);
  return json({ average: stars.reduce((a, b) => a + b, 0) / stars.length, count: stars.length });
}).returns({ average: mended ? { type: ["number", "null"] } : num(), count: int() });

const pixel = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";
reader("product_image", "Get a product's picture.", { sku, "size?": choice("full", "thumb") }, (args) => {
  productOf(args.sku);
  const label = args.size === "thumb" && !mended ? "mime_type" : "mimeType";
  return { content: [{ type: "image", data: pixel, [label]: "image/gif" }] };
});

const rates = { EUR: 1, USD: 1.1, GBP: 0.85, JPY: 160 };
const currency = choice(...Object.keys(rates));
reader("convert_price", "Convert euros.", { amount: num(0, 1e6), currency }, ({ amount, currency }) => {
  if (currency === "JPY") (mended ? console.error : console.log)("rounding to whole yen:", amount);
  return say(`${(amount * rates[currency]).toFixed(currency === "JPY" ? 0 : 2)} ${currency}`);
});

const exporting = { format: choice("csv", "json"), "price_history?": flag };
reader("export_catalog", "Export the catalog.", exporting, ({ format, price_history }) => {
  if (format === "csv") return say(products.map((p) => `${p.sku},${p.name},${p.price}`).join("\n"));
  const length = price_history ? (mended ? 7 : 730) : 0;
  const history = ({ price }) => Array.from({ length }, (_, daysAgo) => ({ daysAgo, price }));
  return say(JSON.stringify(products.map((product) => ({ ...product, history: history(product) }))));
});

writer("add_review", "Review a product.", { sku, stars: int(1, 5), "comment?": text() }, (args) => {
  const comment = mended ? (args.comment ?? "").trim() : args.comment.trim();
  reviews.push({ sku: productOf(args.sku).sku, stars: args.stars, comment });
  return say("Thank you for the review.");
});

writer("set_price", "Change a product's price.", { sku, price: num(0, 1000) }, ({ sku, price }) => {
  productOf(sku).price = price;
  if (price === 0 && !mended) return say("The product is now free.");
  return json({ sku, price });
}).returns({ sku, price: num() });

const suppliers = { tea: { name: "Uji Leaf" }, teaware: { name: "Morioka Iron" } };
writer("restock", "Order more from the supplier.", { sku, quantity: int(1, 500) }, ({ sku, quantity }) => {
  const product = productOf(sku);
  const supplier = suppliers[product.category];
  if (mended && !supplier) refuse("Gifts are packed here and have no supplier.");
  const notify = async () => console.error(`ordered ${quantity} from ${supplier.name}`);
  notify();
  product.stock += quantity;
  return say(`${product.stock} in stock.`);
});
