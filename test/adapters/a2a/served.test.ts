import { SendMessageRequest, type Task } from "@a2a-js/sdk";
import { ClientFactory } from "@a2a-js/sdk/client";
import { expect, it, onTestFinished } from "vitest";
import { serve } from "../../../adapters/cli/serve.ts";
import { parseSettings } from "../../../src/app/settings.ts";
import { testWorld } from "../../support/app.ts";
import { pdfText } from "../../support/pdf-text.ts";
import { QUESTION } from "../../support/world.ts";

const TOKEN = "a-token-for-this-test";

it("shows the bot's card to anybody, and gives the PDF only for the token", async () => {
  const world = await testWorld();
  const bot = await serve(parseSettings({ ...world.env, FOOTNOTE_WEB_TOKEN: TOKEN }));
  onTestFinished(() => bot.stop());
  const client = await new ClientFactory().createFromUrl(bot.url);
  expect((await client.getAgentCard()).securitySchemes).toHaveProperty("token");

  const message = { messageId: "first", role: "ROLE_USER", parts: [{ text: QUESTION }] };
  const request = SendMessageRequest.fromJSON({ message });
  await expect(client.sendMessage(request)).rejects.toThrow(/401/);
  expect(world.search.calls).toEqual([]);

  const task = (await client.sendMessage(request, { serviceParameters: { Authorization: `Bearer ${TOKEN}` } })) as Task;
  const pdf = task.artifacts[0].parts.find(({ mediaType }) => mediaType === "application/pdf");
  expect(await pdfText(pdf?.content?.value)).toContain("€412 million");
});

const LIST = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ListTasks", params: {} });

async function post(body: BodyInit) {
  const bot = await serve(parseSettings((await testWorld()).quotesEnv));
  onTestFinished(() => bot.stop());
  const init = { method: "POST", headers: { "a2a-version": "1.0" }, body, duplex: "half" };
  return (await fetch(`${bot.url}/a2a`, init)).json();
}

it("takes a call that is sent in chunks", async () => {
  expect(await post(new Blob([LIST]).stream())).toMatchObject({ result: { tasks: [] } });
});

it("refuses a call over the limit", async () => {
  expect(await post(LIST.padEnd(33 * 2 ** 20))).toMatchObject({ error: { message: expect.stringContaining("32 MB") } });
});
