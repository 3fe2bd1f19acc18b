import type { CallToolResult, Client } from "@modelcontextprotocol/client";
import { z } from "zod";
import { FootnoteError, messageOf, neverConnected } from "../../support/errors.ts";
import { VERSION } from "../../support/package.ts";
import { clip } from "../../support/text.ts";

export interface CrmConfig {
  url: string;
  token: string | null;
  findTool: string;
  createTool: string;
}

export interface NewCompany {
  name: string;
  website: string;
  domain: string;
  notes: string;
  sources: string[];
}

/**
 * The two tools that an export may call. Whatever else the server offers cannot be reached through this. Both reject
 * with a `FootnoteError`, whose code is `reply_lost` when the server may have done the work.
 */
export interface Crm {
  /** The websites of the companies that the CRM offers for a domain. Its search may be loose, so compare them. */
  find(domain: string): Promise<string[]>;
  create(company: NewCompany): Promise<void>;
  close(): Promise<void>;
}

const TIMEOUT = { timeout: 30_000 };
const Found = z.object({ companies: z.array(z.object({ website: z.string().nullable() })) });

/** Connects, and makes sure that the server has both tools. */
export async function connectCrm(config: CrmConfig): Promise<Crm> {
  const client = await connect(config);

  async function call(name: string, args: Record<string, unknown>): Promise<CallToolResult> {
    const result = await client.callTool({ name, arguments: args }, TIMEOUT).catch((cause: unknown) => {
      throw neverConnected(cause)
        ? new FootnoteError("unavailable", "The CRM could not be reached.", { cause })
        : new FootnoteError("reply_lost", `The CRM gave no answer (${clip(messageOf(cause), 120)}).`, { cause });
    });
    if (result.isError) throw new FootnoteError("refused", `The CRM refused: ${clip(textOf(result), 200)}`);
    return result;
  }

  return {
    async find(domain) {
      const result = await call(config.findTool, { domain });
      try {
        const { companies } = Found.parse(result.structuredContent ?? JSON.parse(textOf(result)));
        return companies.flatMap(({ website }) => website ?? []);
      } catch (cause) {
        const message = `${config.findTool} did not answer with {"companies": [{"website": …}]}: check FOOTNOTE_CRM_FIND_TOOL.`;
        throw new FootnoteError("unusable", message, { cause });
      }
    },
    async create(company) {
      await call(config.createTool, { ...company });
    },
    close: () => client.close(),
  };
}

async function connect({ url, token, findTool, createTool }: CrmConfig): Promise<Client> {
  const sdk = await import("@modelcontextprotocol/client");
  const client = new sdk.Client({ name: "footnote", version: VERSION });
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  try {
    await client.connect(new sdk.StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }), TIMEOUT);
    const { tools } = await client.listTools(undefined, TIMEOUT);
    const wanted = { FOOTNOTE_CRM_FIND_TOOL: findTool, FOOTNOTE_CRM_CREATE_TOOL: createTool };
    for (const [setting, name] of Object.entries(wanted)) {
      if (!tools.some((tool) => tool.name === name))
        throw new FootnoteError("invalid", `The CRM has no tool named ${name}: set ${setting} to one that it has.`);
    }
    return client;
  } catch (cause) {
    await client.close();
    if (cause instanceof FootnoteError) throw cause;
    if (
      cause instanceof sdk.UnauthorizedError ||
      (cause instanceof sdk.SdkHttpError && [401, 403].includes(cause.status))
    )
      throw new FootnoteError("key_rejected", "The CRM turned Footnote away: check FOOTNOTE_CRM_TOKEN.", { cause });
    const message = `No MCP server answered at ${new URL(url).host} (${clip(messageOf(cause), 120)}): check FOOTNOTE_CRM_URL.`;
    throw new FootnoteError("unavailable", message, { cause });
  }
}

function textOf({ content }: CallToolResult): string {
  return content.map((part) => (part.type === "text" ? part.text : "")).join("");
}
