import { searchTerms } from "../../evidence/index-terms.ts";
import { languageOf } from "../../evidence/language.ts";
import type { Ledger } from "../../evidence/ledger.ts";
import { isOpen, lacksShape } from "./answer-kind.ts";
import { mayTakeTwoHops } from "./chain.ts";
import type { Finding } from "./findings.ts";
import { asksOverRows } from "./sheet-query.ts";

/** A passage that shares a question's words and is less close than this in meaning is about something else. */
const SURE_SIMILARITY = 0.45;
/** More missing words than this are a matter of wording, and naming them would not help. */
const MAX_WORDS_NAMED = 2;

/** What keeps a passage that matches a question well from counting as its answer, worded as what is missing. Null if nothing does. */
export function doubtAbout(
  question: string,
  best: Finding,
  findings: readonly Finding[],
  ledger: Ledger,
): string | null {
  const { passage, missing, similarity } = best;
  if (asksOverRows(question) && ledger.locate(passage.id)?.place.table && !isOnlyRow(best, findings))
    return "a figure worked out over all of the table's rows, which takes a model for this question";
  if (languageOf(question) !== "en") return null;

  const absent = searchTerms(question)
    .filter(({ role }) => role === "name" || (role === "plain" && isOpen(question)))
    .filter(({ term }) => !ledger.sourcesWith(term).has(passage.sourceId));
  if (absent.length > 0) return passageWith(absent.map(({ word }) => word));
  if (mayTakeTwoHops(question) && missing.length > 0) return passageWith(missing);
  if (lacksShape(question, passage.text)) return "the date or amount that was asked for";
  if (similarity !== null && similarity < SURE_SIMILARITY) return passageWith(missing);
  return null;
}

export function passageWith(words: readonly string[]): string {
  const quoted = [...new Set(words)].map((word) => `“${word}”`);
  if (quoted.length === 0 || quoted.length > MAX_WORDS_NAMED) return "a passage that plainly answers the question";
  return `a passage on the subject that mentions ${new Intl.ListFormat("en-GB").format(quoted)}`;
}

/** Whether the question picks out one row, as "the total for March" does in a table of totals. */
function isOnlyRow(best: Finding, findings: readonly Finding[]): boolean {
  return best.missing.length === 0 && findings.every((other) => other === best || other.coverage < best.coverage);
}
