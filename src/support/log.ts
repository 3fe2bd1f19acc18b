import { pino, type DestinationStream, type Logger } from "pino";

export type { Logger };

export type Redact = (text: string) => string;

/** Local model servers take any key, and people give words such as "ollama" or "anything", which a brief may also use. */
const PLACEHOLDER = /^(.{0,7}|anything|something|whatever|required|placeholder)$/is;

/** Hides secrets by value, so it also catches a key that a service echoes in its error message. */
export function redactor(secrets: readonly string[]): Redact {
  const worthHiding = secrets.filter((secret) => !PLACEHOLDER.test(secret)).toSorted((a, b) => b.length - a.length);
  return (text) => worthHiding.reduce((safe, secret) => safe.replaceAll(secret, "[secret]"), text);
}

/** JSON lines on stderr: stdout belongs to results and to the MCP protocol. */
export function createLogger(level: string, redact: Redact, destination: DestinationStream = process.stderr): Logger {
  return pino({ level, hooks: { streamWrite: redact } }, destination);
}
