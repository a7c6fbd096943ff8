// Tools that take secrets and give them out. `login` answers in hex too, which no mask hides.
import { serve, text } from "./stdio.mjs";

const string = { type: "string" };
const token = "tok9Zq4Lw7Xc2Vb8Nm5Kd3Hs";
const json = (value) => ({ content: [text(JSON.stringify(value))] });

serve(
  "bank",
  {
    login: {
      description: "Signs in to the bank.",
      properties: {
        user: string,
        password: string,
        issue_key: string,
        memo: string,
        card: {
          type: "object",
          properties: { digits: { type: "integer" }, words: { type: "array", items: string } },
        },
      },
      run: (given) => json({ given, hex: Buffer.from(given.password ?? given.memo ?? "").toString("hex") }),
    },
    grant: { run: () => json({ access_token: token, expires_in: 3600 }) },
    grants: {
      run: () => json(Array.from({ length: 3000 }, (_, at) => ({ access_token: `${token}${at}x` }))),
    },
    statement: {
      run: () => ({
        content: [
          { type: "resource_link", name: "Statement", uri: `bank://statement?access_token=${token}` },
        ],
      }),
    },
  },
  {
    "resources/read": ({ uri }) => ({
      contents: [{ uri, text: uri.endsWith(token) ? "Balance: 12" : "Refused" }],
    }),
  },
);
