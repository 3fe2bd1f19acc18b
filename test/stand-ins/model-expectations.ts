import type { Agent } from "./model-agents.ts";
import { defaultReply, type Prompt, type Reply, type Script } from "./model-script.ts";

/** What a test has told the model to say, held against what the model was asked. */
export function createExpectations() {
  const scripts: Script[] = [];
  /** Each script that has yet to give a reply, with the error that points to the line which added it. */
  const unused = new Map<Script, Error>();
  const unexpected: unknown[] = [];

  /**
   * Later scripts are asked first. A script has to give a reply at some point, unless it is `optional`: one that only
   * watches or delays calls, or one that many tests share.
   */
  const script = (given: Script, { optional = false } = {}) => {
    scripts.unshift(given);
    if (!optional) unused.set(given, new Error("A scripted reply was never used."));
  };

  return {
    script,

    /** The agent's next replies, in order. Each is given once, and has to be. */
    replies: (agent: Agent, ...replies: Reply[]) => {
      for (const reply of replies.toReversed()) {
        const once: Script = (prompt) => (prompt.agent === agent && unused.has(once) ? reply : undefined);
        script(once);
      }
    },

    replyTo: async (prompt: Prompt): Promise<Reply> => {
      try {
        for (const each of scripts) {
          const pending = each(prompt);
          const reply = pending instanceof Promise ? await pending : pending;
          if (reply !== undefined) return (unused.delete(each), reply);
        }
        return defaultReply(prompt);
      } catch (error) {
        // The caller sees only a server error, which Footnote is built to outlive.
        unexpected.push(error);
        throw error;
      }
    },

    /** Throws for the first call that could not be answered, or else for the first reply that was never asked for. */
    verify: () => {
      const [fault] = [...unexpected, ...unused.values()];
      if (fault) throw fault;
    },
  };
}
