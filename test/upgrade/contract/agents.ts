import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { QUESTION } from "../../support/world.ts";
import { fieldsIn, fieldsInSchema } from "./facts.ts";
import type { Subject } from "./observe.ts";

/** The tools with their schemas, and that each still takes a call with only the arguments that were required. */
export async function mcp({ bin, env, world }: Subject): Promise<string[]> {
  const client = new Client({ name: "contract", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [bin, "mcp"], env, cwd: world.folder }),
  );
  try {
    const facts = (await client.listTools()).tools.flatMap(({ name, inputSchema, outputSchema }) => [
      `MCP ${name}`,
      ...fieldsInSchema(`MCP ${name} takes`, inputSchema),
      ...fieldsInSchema(`MCP ${name} gives`, outputSchema),
    ]);
    const calls = {
      research: { question: QUESTION },
      check_claims: { claims: [{ claim: "It cost €421 million.", sources: ["It cost €412 million."] }] },
    };
    for (const [name, given] of Object.entries(calls)) {
      const { isError } = await client.callTool({ name, arguments: given }, { timeout: 120_000 });
      if (!isError) facts.push(`MCP ${name} needs only ${Object.keys(given).join()}`);
    }
    return facts;
  } finally {
    await client.close();
  }
}

/** The card, the methods, and the fields of a task, as they are on the wire. */
export async function a2a(url: string, { token }: Subject): Promise<string[]> {
  const facts: string[] = [];
  async function call(method: string, params: object) {
    const response = await fetch(`${url}/a2a`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "a2a-version": "1.0", "content-type": "application/json" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
    });
    const text = await response.text();
    const replies = (text.match(/(?<=^data: ).*/gm) ?? [text]).map((reply) => JSON.parse(reply));
    facts.push(`A2A ${method}: ${replies[0].error ? `error ${replies[0].error.code}` : "a result"}`);
    return replies.map(({ result }) => result);
  }

  const card = await (await fetch(`${url}/.well-known/agent-card.json`)).json();
  const parts = [
    { text: QUESTION },
    { data: { depth: "quick", sites: [], exclude: ["forum.example"], since: "2020", web: true } },
    { raw: btoa("The barrage has 14 turbines."), filename: "notes.txt" },
  ];
  const [{ task }] = await call("SendMessage", { message: { messageId: "1", role: "ROLE_USER", parts } });
  const followUp = {
    messageId: "2",
    role: "ROLE_USER",
    parts: [{ text: "Who lent the money?" }],
    referenceTaskIds: [task.id],
  };
  const updates = await call("SendStreamingMessage", { message: followUp });
  const [list] = await call("ListTasks", {});
  // The last two are refused, because the task has ended, and with another code than an unknown method gets.
  for (const method of ["GetTask", "SubscribeToTask", "CancelTask"]) await call(method, { id: task.id });
  return [
    ...facts,
    ...fieldsIn("A2A card", card),
    ...card.skills.map(({ id }) => `A2A skill ${id}`),
    ...fieldsIn("A2A task", task),
    ...task.artifacts.flatMap(({ artifactId, parts: given }) =>
      given.map(({ filename, mediaType }) => `A2A artifact ${artifactId}: ${filename}, ${mediaType}`),
    ),
    ...updates.flatMap((update) => Object.keys(update).map((kind) => `A2A stream ${kind}`)),
    ...Object.keys(list).map((field) => `A2A list ${field}`),
  ];
}
