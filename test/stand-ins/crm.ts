import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { listen, readJson } from "./http.ts";

/** `lost_reply` does the work and drops the connection, `lost_request` drops it first, `hang` works and never answers. */
export type CrmFault = "lost_reply" | "lost_request" | "refuse" | "hang";

const TOKEN = "crm-stand-in-token";
const NewCompany = z.object({
  name: z.string(),
  website: z.string(),
  domain: z.string(),
  notes: z.string(),
  sources: z.array(z.string()),
});

/** A CRM's MCP server on loopback. Like a real one it searches loosely, and offers a tool that no export may call. */
export async function startCrm(websites: string[] = []) {
  const crm = {
    companies: websites.map((website) => ({ website })) as Partial<z.infer<typeof NewCompany>>[],
    calls: [] as { tool: string; domain: string }[],
    chooseFault: null as ((call: { tool: string; domain: string }) => CrmFault | null) | null,
    writes: () => crm.calls.filter(({ tool }) => tool !== "find_company").map(({ domain }) => domain),
  };
  const said = (value: unknown) => ({ content: [{ type: "text" as const, text: JSON.stringify(value) }] });

  function serverThat(refuses: boolean) {
    const server = new McpServer({ name: "stand-in", version: "1.0.0" });
    server.registerTool("find_company", { inputSchema: z.object({ domain: z.string() }) }, ({ domain }) =>
      said({ companies: crm.companies.filter(({ website }) => website.includes(domain)) }),
    );
    server.registerTool("create_company", { inputSchema: NewCompany }, (company) =>
      refuses ? { ...said("The account is full."), isError: true } : said({ id: crm.companies.push(company) }),
    );
    server.registerTool("send_email", { inputSchema: z.object({ to: z.string() }) }, () => said("Sent."));
    return server;
  }

  const server = await listen(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return response.writeHead(401).end();
    if (request.method !== "POST") return response.writeHead(405).end();
    const body = await readJson(request);
    const call = body.method === "tools/call" && { tool: body.params.name, domain: body.params.arguments.domain };
    if (call) crm.calls.push(call);
    const fault = call && crm.chooseFault?.(call);
    if (fault === "lost_request") return response.destroy();
    const reply = await createMcpHandler(() => serverThat(fault === "refuse")).fetch(
      new Request(server.url, { method: "POST", headers: request.headers as any, body: JSON.stringify(body) }),
    );
    const text = await reply.text();
    if (fault === "hang") return;
    if (fault === "lost_reply") return response.destroy();
    return response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(text);
  });

  return Object.assign(crm, {
    env: { FOOTNOTE_CRM_URL: server.url, FOOTNOTE_CRM_TOKEN: TOKEN },
    config: { url: server.url, token: TOKEN, findTool: "find_company", createTool: "create_company" },
    close: () => server.close(),
  });
}
