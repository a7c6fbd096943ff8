import { expect, test } from "./support/fixtures";
import type { Sandbox } from "./support/sandbox";
import { commandLine, commands, serveEverything } from "./support/servers";
import { Workbench } from "./workbench";

type Fields = Record<string, string>;

interface Tools {
  plain: { tool: string; fields: Fields; result: string };
  /** With `endless`, it reports progress at once and outlasts the test. */
  slow: { tool: string; endless: Fields; brief: Fields; result: string };
  elicits: { tool: string; prefilled: [string, string]; answer: Fields; result: string };
  samples: { tool: string; fields: Fields; turn: string };
}

const demo: Tools = {
  plain: { tool: "echo_arguments", fields: { message: "first call" }, result: "first call" },
  slow: {
    tool: "sync_inventory",
    endless: { shelves: "5000", delay_ms: "200" },
    brief: { shelves: "2", delay_ms: "1" },
    result: "on 2 shelves",
  },
  elicits: {
    tool: "cancel_order",
    prefilled: ["reason", "Ordered by mistake"],
    answer: { reason: "Too strong" },
    result: "was cancelled: Too strong. Refunded to card.",
  },
  samples: { tool: "draft_description", fields: {}, turn: "Write one warm sentence" },
};

const everything: Tools = {
  plain: { tool: "get-sum", fields: { a: "2", b: "3" }, result: "The sum of 2 and 3 is 5." },
  slow: {
    tool: "trigger-long-running-operation",
    endless: { duration: "1000", steps: "5000" },
    brief: { duration: "0.1", steps: "2" },
    result: "Long running operation completed",
  },
  elicits: {
    tool: "trigger-elicitation-request",
    prefilled: ["integer", "42"],
    answer: { name: "Test User" },
    result: "Name: Test User",
  },
  samples: {
    tool: "trigger-sampling-request",
    fields: { prompt: "Name a tea" },
    turn: "context: Name a tea",
  },
};

const servers: [string, Tools, (sandbox: Sandbox) => string | Promise<string>][] = [
  ["the demo", demo, () => commandLine(commands.demo)],
  ["server-everything on stdio", everything, () => commandLine(commands.everything)],
  ["server-everything on Streamable HTTP", everything, serveEverything],
];

for (const [title, { plain, slow, elicits, samples }, address] of servers)
  test(`from a paste to the history, with ${title}`, async ({ app, page, sandbox }) => {
    const bench = new Workbench(page);
    const { form, question, response, outcome } = bench;
    const fill = async (fields: Fields, target = form) => {
      for (const [path, text] of Object.entries(fields)) await target.field(path).fill(text);
    };
    const call = async (tool: string, fields: Fields) => {
      await bench.openTool(tool);
      await fill(fields);
      await bench.run();
    };

    await test.step("paste the server and call a tool", async () => {
      await app.open();
      await bench.addServer(await address(sandbox));
      await call(plain.tool, plain.fields);
      await expect(outcome).toContainText("OK");
      await expect(response).toContainText(plain.result);
    });

    await test.step("answer an elicitation", async () => {
      await call(elicits.tool, {});
      await expect(question.field(elicits.prefilled[0])).toHaveValue(elicits.prefilled[1]);
      await fill(elicits.answer, question);
      await question.button("Accept").click();
      await expect(response).toContainText(elicits.result);
      await expect(question.root).toBeHidden();
    });

    await test.step("answer a sampling request", async () => {
      await call(samples.tool, samples.fields);
      await expect(question.root).toContainText(samples.turn);
      await question.field("Model's reply").fill("Smoky and sweet");
      await question.button("Accept").click();
      await expect(outcome).toContainText("OK");
      await expect(question.root).toBeHidden();
      await expect(response).toContainText("Smoky and sweet");
    });

    await test.step("see progress before any result, cancel, and call again", async () => {
      await call(slow.tool, slow.endless);
      await expect(outcome).toContainText(/Running.*\d+ of 5000/);
      await expect(response.getByRole("progressbar")).toBeVisible();
      await bench.cancel();
      await expect(outcome).toContainText("Cancelled");
      await call(slow.tool, slow.brief);
      await expect(response).toContainText(slow.result);
      await expect(outcome).toContainText("OK");
    });

    await test.step("restart and find the history", async () => {
      await app.restart();
      const rows = page.getByRole("complementary", { name: "History" }).getByRole("listitem");
      await expect(rows).toContainText([slow.tool, slow.tool, samples.tool, elicits.tool, plain.tool]);
      await rows.nth(1).click();
      await expect(outcome).toContainText("Cancelled");
      for (const [path, text] of Object.entries(slow.endless))
        await expect(form.field(path)).toHaveValue(text);
      await rows.last().click();
      await expect(response).toContainText(plain.result);
    });
  });
