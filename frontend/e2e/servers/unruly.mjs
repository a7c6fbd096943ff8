// A stdio server with the fault that its argument names: banner, exit or flood.
import { serve, text } from "./stdio.mjs";

const [fault] = process.argv.slice(2);

if (fault === "exit") {
  process.stderr.write("Error: DATABASE_URL is not set\n    at start (server.js:12)\n", () =>
    process.exit(3),
  );
} else {
  if (fault === "banner") {
    console.log("Unruly 1.0 is listening");
    console.error("warming the cache");
  }
  if (fault === "flood") {
    let line = 0;
    const pour = () => {
      const lines = Array.from({ length: 200 }, () => `worker ${line % 7} handled job ${++line}\n`);
      process.stderr.write(lines.join(""), () => setTimeout(pour, 10));
    };
    pour();
  }
  serve("unruly", {
    echo: {
      properties: { message: { type: "string" } },
      run: ({ message }) => ({ content: [text(`ECHO:${message}`)] }),
    },
  });
}
