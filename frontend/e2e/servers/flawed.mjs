// A server whose replies hosts would refuse, and one tool that fails with a traceback on stderr.
import { serve, text } from "./stdio.mjs";

const traceback = `Traceback (most recent call last):
  File "/srv/shop/orders.py", line 41, in find_order
    return ORDERS[number]
KeyError: 'A-17'`;

serve("flawed", {
  greet: { description: "Greets with bare text.", run: () => ({ content: "hello" }) },
  large: {
    description: "Ends a large result with a block that has no text.",
    run: () => ({ content: [text("leaf ".repeat(100_000)), { type: "text" }] }),
  },
  sound: { description: "Answers as it should.", run: () => ({ content: [text("fine")] }) },
  find_order: {
    description: "Fails.",
    run() {
      console.error(traceback);
      return { content: [text("Internal error")], isError: true };
    },
  },
});
