import { pino, type DestinationStream, type Logger } from "pino";

export type { Logger };

export type Redact = (text: string) => string;

/** A shorter value is no real secret, and striking it would garble ordinary words. */
const SHORTEST_SECRET = 8;

/** Hides secrets by value, so it also catches a key that a service echoes in its error message. */
export function redactor(secrets: readonly string[]): Redact {
  const worthHiding = secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .toSorted((a, b) => b.length - a.length);
  return (text) => worthHiding.reduce((safe, secret) => safe.replaceAll(secret, "[secret]"), text);
}

/** JSON lines on stderr: stdout belongs to results and to the MCP protocol. */
export function createLogger(level: string, redact: Redact, destination: DestinationStream = process.stderr): Logger {
  return pino({ level, hooks: { streamWrite: redact } }, destination);
}
