import { setTimeout as sleep } from "node:timers/promises";
import { json, mended, reader, say } from "./registry.mjs";
import { choice, date, int, num, object, text } from "./schema.mjs";

const address = object({ country: choice("BE", "FR", "IE"), postcode: text() });
const locker = object({ locker: int(1, 999) });
const parcel = { kilos: num(0, 30), to: { anyOf: [address, locker] } };
reader("shipping_quote", "Price a parcel to an address or a locker.", parcel, ({ kilos, to }) => {
  if (mended && to.locker) return json({ price: 3 });
  try {
    return json({ price: { be: 4, fr: 7, ie: 9 }[to.country.toLowerCase()] + Math.ceil(kilos) });
  } catch (error) {
    return { ...say(error.stack), isError: true };
  }
});

const packing = { units: int(1, 1000), per_box: int(mended ? 1 : 0, 100) };
reader("count_boxes", "Count the boxes that an order needs.", packing, ({ units, per_box }) => {
  let boxes = 0;
  for (let left = units; left > 0; left -= per_box) boxes++;
  return json({ boxes });
});

const shipped = mended ? date : text({ description: "The day of shipping, as YYYY-MM-DD" });
reader("delivery_date", "Estimate the day of delivery.", { shipped }, ({ shipped }) => {
  const day = new Date(shipped);
  day.setUTCDate(day.getUTCDate() + 3);
  return say(day.toISOString().split("T")[0]);
});

reader("carrier_status", "Ask whether the carrier is on time.", {}, async () => {
  await sleep(100);
  return json({ on_time: true, failed_deliveries: 0, error: null });
});
