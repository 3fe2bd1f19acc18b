import type { ClientConfig } from "pg";
import { parse, toClientConfig } from "pg-connection-string";

/** PostgreSQL's own modes, and the words of other drivers for them. */
const SSL_MODES = new Map([
  ...["disable", "false", "0"].map((word) => [word, "disable"] as const),
  ...["prefer", "allow"].map((word) => [word, "prefer"] as const),
  ...["require", "no-verify"].map((word) => [word, "require"] as const),
  ["verify-ca", "verify-ca"] as const,
  ...["verify-full", "true", "1"].map((word) => [word, "verify-full"] as const),
]);

export interface PostgresAddress {
  config: ClientConfig;
  /** Whether to go on without TLS when the server has none. */
  tlsOptional: boolean;
}

/** Reads an address as PostgreSQL's own clients do. Parameters that are meant for other drivers are ignored. */
export function parsePostgresUrl(databaseUrl: string): PostgresAddress {
  const url = new URL(databaseUrl);
  const parameters = url.searchParams;
  const mode = sslModeOf(parameters);
  const searchPath = parameters.get("search_path")?.replaceAll(" ", "\\ ");
  const options = [parameters.get("options"), searchPath && `-c search_path=${searchPath}`].filter(Boolean).join(" ");
  const enableChannelBinding = parameters.get("channel_binding") !== "disable";

  parameters.set("sslmode", mode);
  parameters.delete("uselibpqcompat");
  parameters.delete("sslrootcert", "system");
  const config = { ...toClientConfig(parse(url.href, { useLibpqCompat: true })), options, enableChannelBinding };
  return { config, tlsOptional: mode === "prefer" };
}

function sslModeOf(parameters: URLSearchParams): string {
  const authority = parameters.get("sslrootcert");
  const word = parameters.get("sslmode") ?? parameters.get("ssl") ?? (authority ? "require" : "prefer");
  const mode = SSL_MODES.get(word);
  if (!mode) throw new Error("sslmode must be disable, prefer, require, verify-ca or verify-full");
  // Public authorities sign for anybody, so with them the certificate's name has to be checked too.
  return authority === "system" || (mode === "verify-ca" && !authority) ? "verify-full" : mode;
}
