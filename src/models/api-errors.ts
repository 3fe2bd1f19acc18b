import { APIError } from "openai";
import { FootnoteError, retryAfterMs } from "../support/errors.ts";
import { redactor } from "../support/log.ts";
import { keyRejected, outOfCredit, rejected, unanswered, type Service } from "../support/service-errors.ts";
import { clip } from "../support/text.ts";
import { FILTER_ADVICE } from "./types.ts";

/** A service that speaks OpenAI's API. */
export interface OpenAiService extends Service {
  /** Struck from the server's words, which may echo it. */
  apiKey: string | null;
  /** The model that the request names, if it names one. */
  model?: string;
}

// Servers agree on few codes, so each pattern is matched against the code, the type and the message together.
const SPENDING_LIMIT = /(spend|usage)_limit_exceeded|specified (\w+ )?API usage limits|key limit exceeded/i;
const NO_CREDIT = /insufficient_quota|credit.balance|billing_hard_limit/i;
const FILTERED = /content.(management.)?(filter|policy)|invalid_prompt|(bio|cyber|misalignment)_policy|was flagged/i;
const NO_ACCESS = /model_not_found|access to (the )?model|must be verified/i;
const NO_TOOLS = /support tool|tool.use is not|tool.call.parser|tools param requires/i;
/** Gemini answers a bad key with 400. */
const BAD_KEY = /api.key/i;

/** All that a server said about a failure, as one text to match. */
export function wordsOf(error: APIError): string {
  return [error.code, error.type, error.param, error.message].filter(Boolean).join(" ");
}

/** Whether the request would fail in any form: the account, the model or the subject is the cause. */
export function isFinal(error: APIError): boolean {
  return [SPENDING_LIMIT, NO_CREDIT, FILTERED, NO_ACCESS, NO_TOOLS, BAD_KEY].some((cause) =>
    cause.test(wordsOf(error)),
  );
}

/** Maps what OpenAI's client throws to an error whose code says whether another try is safe and can help. */
export function explainApiError(service: OpenAiService, error: unknown): FootnoteError {
  if (!(error instanceof APIError) || !error.status) return unanswered(service, error);
  const { label, keySetting, urlSetting, apiKey, model } = service;
  const status = Number(error.status);
  const says = (cause: RegExp): boolean => status < 500 && cause.test(wordsOf(error));
  const detail = redactor(apiKey ? [apiKey] : [])(error.message.replace(/^\d+ /, ""));
  const fail = (code: FootnoteError["code"], what: string, fix: string): FootnoteError =>
    new FootnoteError(code, `${label} ${what} (${status}, ${clip(detail, 200)}): ${fix}`);

  if (says(SPENDING_LIMIT))
    return fail("key_rejected", `has reached a spending limit for ${keySetting}`, "raise it with the provider.");
  if (status === 402 || says(NO_CREDIT)) return outOfCredit(service);
  if (status === 401 || (status === 400 && says(BAD_KEY))) return keyRejected(service);
  if (says(FILTERED)) return fail("unusable", "blocked the request with its content filter", FILTER_ADVICE);
  if (model && says(NO_TOOLS))
    return fail("unusable", `cannot give "${model}" tools`, "choose another with FOOTNOTE_SEARCHER_MODEL.");
  if (model && says(NO_ACCESS)) {
    const fix = "allow it for the key's project, or choose another with OPENAI_MODEL.";
    return fail("invalid", `gives this key no access to "${model}"`, fix);
  }
  if (status === 403) return fail("key_rejected", "denied access", `check what ${keySetting} may do.`);
  if (model && status === 404)
    return fail("invalid", `does not offer "${model}"`, `check OPENAI_MODEL and ${urlSetting}.`);
  if (model && status < 500 && status !== 408 && status !== 429)
    return fail("unusable", "turned the request down", "check OPENAI_MODEL.");
  const headers = error.headers as Headers | undefined;
  return rejected(service, { status, detail, retryAfterMs: retryAfterMs(headers?.get("retry-after")) });
}
