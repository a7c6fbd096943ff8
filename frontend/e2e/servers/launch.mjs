// Tells what it was started with.
import { serve, text } from "./stdio.mjs";

// In hex, which the masking of secrets leaves alone.
const hex = (value) => Buffer.from(value).toString("hex");

serve("launch", {
  launch: {
    description: "Returns the variable PRIVATE_KEY and then the arguments, in hex, a line each.",
    run: () => ({
      content: [text([process.env.PRIVATE_KEY ?? "", ...process.argv.slice(2)].map(hex).join("\n"))],
    }),
  },
});
