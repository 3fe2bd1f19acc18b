import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { FootnoteError } from "../../../src/support/errors.ts";

export interface Prompter {
  /** The next line, trimmed. Rejects with `InputEnded` when there will be none. */
  ask(question: string, options?: { secret?: boolean }): Promise<string>;
  close(): void;
}

export class InputEnded extends FootnoteError {
  constructor() {
    super("unusable", "The input ended early. Finished steps are saved: run footnote init again for the rest.");
  }
}

/** Reads from a terminal or a pipe. Lines that come early wait for their question. */
export function createPrompter(): Prompter {
  const { stdin, stdout } = process;
  const terminal = Boolean(stdin.isTTY);
  // Echo is off except while an open question waits, so a key that is pasted ahead of its question stays hidden too.
  let echoing = false;
  const echo = new Writable({
    write(chunk: Buffer, _, done) {
      if (echoing) stdout.write(chunk);
      done();
    },
  });
  const reader = createInterface({ input: stdin, output: echo, terminal, historySize: 0 });
  const lines = reader[Symbol.asyncIterator]();
  let early = 0;
  reader.on("line", () => {
    echoing = false;
    early += 1;
  });
  reader.on("SIGINT", () => {
    reader.close();
    stdout.write("\n");
    // Readline has taken over Ctrl+C, which must still end a check that hangs.
    process.kill(process.pid, "SIGINT");
  });

  return {
    async ask(question, { secret = false } = {}) {
      const shown = terminal && !secret && early === 0 && stdin.isRaw;
      echoing = shown;
      reader.setPrompt(question);
      if (shown) reader.prompt(true);
      else stdout.write(question);

      const { value, done } = await lines.next();
      early -= 1;
      if (!shown || done) stdout.write("\n");
      if (done) throw new InputEnded();
      return value.trim();
    },
    close: () => reader.close(),
  };
}
