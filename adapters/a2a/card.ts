import { A2A_PROTOCOL_VERSION, AgentCard } from "@a2a-js/sdk";
import { VERSION } from "../../src/support/package.ts";

export interface Endpoint {
  /** Where JSON-RPC calls go. */
  url: string;
  needsToken: boolean;
}

const BEARER = {
  securitySchemes: { token: { httpAuthSecurityScheme: { scheme: "Bearer", description: "FOOTNOTE_WEB_TOKEN" } } },
  securityRequirements: [{ schemes: { token: { list: [] } } }],
};

export function cardOf({ url, needsToken }: Endpoint): AgentCard {
  return AgentCard.fromJSON({
    name: "Footnote",
    description: "Researches a question and writes a brief whose every sentence was checked against its source.",
    version: VERSION,
    supportedInterfaces: [{ url, protocolBinding: "JSONRPC", protocolVersion: A2A_PROTOCOL_VERSION }],
    capabilities: { streaming: true, pushNotifications: false },
    defaultInputModes: ["text/plain", "application/json", "application/pdf"],
    defaultOutputModes: ["text/markdown", "application/json", "application/pdf"],
    skills: [
      {
        id: "research",
        name: "Research a question",
        description:
          "Send the question as text, and any documents to use as raw parts. A data part may set depth (quick, " +
          "standard or deep), sites, exclude, since and web. To follow up, name a task in referenceTaskIds.",
        tags: ["research", "citations", "fact-checking"],
        examples: ["How do heat pumps perform below freezing?"],
      },
    ],
    ...(needsToken && BEARER),
  });
}

export function serveCard(endpoint: Endpoint): Response {
  return Response.json(AgentCard.toJSON(cardOf(endpoint)));
}
