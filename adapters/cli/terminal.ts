export const EXIT = { done: 0, failed: 1, wrongCall: 2, noEvidence: 3 } as const;
export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];

/** Results go to stdout. */
export function print(text: string): void {
  process.stdout.write(`${harmless(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

/** Progress and remarks go to stderr. */
export function remark(text: string): void {
  process.stderr.write(`${harmless(text)}\n`);
}

export function printError(text: string): void {
  remark(`footnote: ${text}`);
}

/** Removes control characters, so that text from a page or a model cannot drive the terminal. */
function harmless(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, "");
}
