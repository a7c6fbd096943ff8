// A warehouse with a read-only tool for each aisle. Its argument is their number. The middle one has a bug.
import { serve, text } from "./stdio.mjs";

const count = Number(process.argv[2]);
const properties = {
  bay: { type: "string", description: "The bay's label.", maxLength: 40 },
  pallets: { type: "integer", description: "How many to spread the stock over.", minimum: 0, maximum: 500 },
  unit: { type: "string", description: "The unit of weight.", enum: ["kg", "lb"] },
};

const stockOf = (aisle) => ({
  description: `Weighs the stock in a bay of aisle ${aisle}.`,
  annotations: { readOnlyHint: true },
  properties,
  required: ["bay"],
  run({ bay, pallets = 1, unit = "kg" }) {
    const isValid =
      typeof bay === "string" &&
      [...bay].length <= 40 &&
      Number.isInteger(pallets) &&
      pallets >= 0 &&
      pallets <= 500 &&
      properties.unit.enum.includes(unit);
    if (!isValid) return { isError: true, content: [text("Check the bay, the pallets and the unit.")] };
    const loads = Array(aisle === count >> 1 ? pallets : Math.max(pallets, 1)).fill(1200 / (pallets || 1));
    const each = loads[0].toFixed(0);
    return { content: [text(`AISLE_${aisle} holds ${each} ${unit} a pallet`)] };
  },
});

const tools = Array.from({ length: count }, (_, aisle) => [`stock_${aisle}`, stockOf(aisle)]);
serve("depot", Object.fromEntries(tools));
