import {
  InteractionResponseType as Answer,
  InteractionType,
  MessageFlags,
  RESTJSONErrorCodes,
  Routes,
  type APIInteraction,
  type REST,
} from "discord.js";
import type { Message, Reply } from "../../src/chat/platform.ts";
import { sleep } from "../../src/support/async.ts";
import { bodyOf, modalOf, type Body } from "./components.ts";
import { classify, hasCode } from "./errors.ts";

/** Discord gives up on an interaction after three seconds. */
const DEADLINE_MS = 3000;
/** Leaves a second for the event to have come and the answer to go. */
const DEFER_AFTER_MS = 2000;
const RETRY_MS = 100;

const RECEIVED: Message = { lines: [["Got it."]] };
const FORM_TOO_LATE: Message = { lines: [["Footnote was too slow to open the form: please try again."]] };

export interface Responder {
  /** Acknowledges with the reply, or defers if that is slow to come. */
  answer(reply: Promise<Reply>): Promise<void>;
  tell(message: Message): Promise<void>;
}

/** The answers to one interaction. Only the person who acted sees them. */
export function createResponder(rest: REST, interaction: APIInteraction): Responder {
  const { id, token, application_id: applicationId } = interaction;
  const deadline = Date.now() + DEADLINE_MS;
  /** A click, or a form that a click opened, can be acknowledged without a word. A command cannot. */
  const onMessage = interaction.type !== InteractionType.ApplicationCommand && interaction.message !== undefined;
  let markAcknowledged: () => void;
  const acknowledged = new Promise<void>((resolve) => (markAcknowledged = resolve));

  /** False when another process was first. Discord takes one acknowledgement only, so repeating it is safe. */
  async function acknowledge(type: Answer, data?: object): Promise<boolean> {
    try {
      for (let tries = 1; ; tries += 1) {
        try {
          await rest.post(Routes.interactionCallback(id, token), { body: { type, data }, auth: false });
          return true;
        } catch (error) {
          if (hasCode(error, RESTJSONErrorCodes.InteractionHasAlreadyBeenAcknowledged)) return tries > 1;
          const { kind, retryAfterMs = RETRY_MS } = classify(error);
          if (kind !== "retry" || Date.now() + retryAfterMs > deadline) throw error;
          await sleep(retryAfterMs);
        }
      }
    } finally {
      markAcknowledged();
    }
  }

  function defer(): Promise<boolean> {
    if (onMessage) return acknowledge(Answer.DeferredMessageUpdate);
    return acknowledge(Answer.DeferredChannelMessageWithSource, { flags: MessageFlags.Ephemeral });
  }

  async function followUp(message: Message): Promise<void> {
    await rest.post(Routes.webhook(applicationId, token), { body: ephemeral(message), auth: false });
  }

  /**
   * Answers after a deferral. After a click that takes a new message, since the "original" is the public one clicked.
   */
  async function sayLate(message: Message): Promise<void> {
    if (onMessage) return followUp(message);
    await rest.patch(Routes.webhookMessage(applicationId, token), { body: bodyOf(message), auth: false });
  }

  async function answerNow(reply: Reply): Promise<void> {
    if (reply === null) {
      await (onMessage ? defer() : acknowledge(Answer.ChannelMessageWithSource, ephemeral(RECEIVED)));
    } else if ("form" in reply) {
      await acknowledge(Answer.Modal, modalOf(reply.form));
    } else if (!(await acknowledge(Answer.ChannelMessageWithSource, ephemeral(reply.message)))) {
      // The reply is sent even though another process acknowledged first, since that one may have had nothing to say.
      await sayLate(reply.message);
    }
  }

  return {
    async answer(pending) {
      let timer: NodeJS.Timeout | undefined;
      const slow = new Promise<"slow">((resolve) => (timer = setTimeout(resolve, DEFER_AFTER_MS, "slow")));
      const prompt = await Promise.race([pending, slow]).finally(() => clearTimeout(timer));
      if (prompt !== "slow") return answerNow(prompt);

      const first = await defer();
      const reply = await pending;
      if (reply && "message" in reply) await sayLate(reply.message);
      else if (first && reply) await sayLate(FORM_TOO_LATE);
      else if (first && !onMessage) await sayLate(RECEIVED);
    },
    async tell(message) {
      await acknowledged;
      await followUp(message);
    },
  };
}

function ephemeral(message: Message): Body {
  const body = bodyOf(message);
  return { ...body, flags: body.flags | MessageFlags.Ephemeral };
}
