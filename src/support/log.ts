import { pino, type DestinationStream, type Logger } from "pino";

export type { Logger };

export type Redact = (text: string) => string;

/** Hides secrets by value, so it also catches a key that a service echoes in its error message. */
export function redactor(secrets: readonly string[]): Redact {
  // Local model servers take placeholders such as "none" or "ollama", which are words and not secrets.
  const worthHiding = secrets.filter((secret) => secret.length >= 8).toSorted((a, b) => b.length - a.length);
  return (text) => worthHiding.reduce((safe, secret) => safe.replaceAll(secret, "[secret]"), text);
}

/** JSON lines on stderr: stdout belongs to results and to the MCP protocol. */
export function createLogger(level: string, redact: Redact, destination: DestinationStream = process.stderr): Logger {
  return pino({ level, hooks: { streamWrite: redact } }, destination);
}
