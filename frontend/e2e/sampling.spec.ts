import { serveModel } from "./model";
import { expect, test } from "./support/fixtures";
import { commandLine, commands } from "./support/servers";
import { Workbench } from "./workbench";

test("a model fills in a sampling reply, which the user sends, edits or takes back", async ({
  app,
  page,
  sandbox,
}) => {
  const bench = new Workbench(page);
  const { root } = bench.question;
  const button = (name: string) => bench.question.button(name);
  const reply = root.getByRole("textbox", { name: "Model's reply" });
  const addModel = (name: string, host: string) =>
    sandbox.cli("model", "add", name, "--api=openai", `--url=http://${host}/v1`, "--id=tiny:1b", "--no-try");
  const sentAs = async (id: number) =>
    /"model":"([^"]+)"/.exec((await sandbox.cli("history", "show", String(id), "--json")).stdout)?.[1];

  await app.open();
  await bench.addServer(commandLine(commands.demo));
  await bench.openTool("draft_description");
  await bench.run();
  await reply.fill("My own words");
  await expect(root).not.toContainText("Answer with");

  await addModel("tiny", await serveModel(sandbox));
  await button("Answer with tiny").click();
  await expect(reply).toHaveValue(/^You said: Write one warm sentence/);
  await expect(root).toContainText("1,200 tokens in, 34 out");
  await button("Restore my reply").click();
  await expect(reply).toHaveValue("My own words");
  await button("Answer with tiny").click();
  await expect(reply).toHaveValue(/^You said/);
  await button("Accept").click();
  await expect(bench.response).toContainText("Sencha, first flush: You said");
  expect(await sentAs(1)).toBe("tiny:1b");

  await addModel("locked", await serveModel(sandbox, "wanted"));
  await bench.run();
  const answerWith = async (name: string) => {
    await button("Answer with a model").click();
    await page.getByRole("menuitem", { name }).click();
  };
  await answerWith("locked");
  await expect(root.getByRole("alert")).toContainText("Incorrect API key");
  await answerWith("tiny");
  await expect(reply).toHaveValue(/^You said/);
  await expect(root.getByRole("alert")).toBeHidden();
  await reply.fill("Changed");
  await expect(root).toContainText("Edited from tiny");
  await button("Accept").click();
  await expect(bench.response).toContainText("Sencha, first flush: Changed");
  expect(await sentAs(2)).toBe("patchbay-typed");

  await bench.run();
  await button("Decline").click();
  await expect(bench.outcome).toContainText("Declined");
  await expect(page.getByRole("complementary", { name: "History" }).getByLabel("Declined")).toBeVisible();
});
