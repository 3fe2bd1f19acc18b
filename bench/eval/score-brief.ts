import { canonical } from "../../src/evidence/address.ts";
import { briefMarkdown } from "../../src/report/markdown.ts";
import type { Brief, Claim } from "../../src/research/schema/brief.ts";

/** Chinese has no spaces and Arabic joins its particles to words, so an answer may sit inside a longer run of letters. */
const NO_WORD_EDGES = /[\p{sc=Han}\p{sc=Arabic}]/u;
const ADDRESS = /https?:\/\/[^\s<>()[\]`"]*[^\s<>()[\]`".,;]/g;

/** Whether one of the alternatives occurs as whole words in the brief's own sentences. The appendix does not count. */
export function mentionsAny(brief: Pick<Brief, "claims">, alternatives: readonly string[]): boolean {
  const plain = (text: string): string => text.normalize("NFKC").replace(/\s+/g, " ").toLowerCase();
  const said = plain(brief.claims.map(({ text }) => text).join(" "));
  return alternatives.map(plain).some((answer) => {
    if (NO_WORD_EDGES.test(answer)) return said.includes(answer);
    const escaped = answer.replace(/[.*+?^${}()|[\]\\]/g, String.raw`\$&`);
    return new RegExp(String.raw`(?<![\p{L}\p{N}])${escaped}(?![\p{L}\p{N}])`, "u").test(said);
  });
}

/** Addresses in the brief that are neither a source's nor part of a passage's own text. */
export function inventedLinks(brief: Brief): string[] {
  const read = [...brief.sources.map(({ url }) => url), ...brief.passages.map(({ text }) => text)].join(" ");
  const known = new Set((read.match(ADDRESS) ?? []).map(canonical));
  return (briefMarkdown(brief).replaceAll("\\", "").match(ADDRESS) ?? []).filter((url) => !known.has(canonical(url)));
}

/**
 * Claims marked supported that hold a number which their passages, those passages' sources and the question all lack.
 * It compares digits, apart from the product's own checks, so it also counts an honest rounding or "5" for "five".
 */
export function unbackedFigures(brief: Pick<Brief, "claims" | "passages" | "sources" | "question">): Claim[] {
  const numbersIn = (text: string): number[] =>
    (text.replace(/(?<=\d)[,.](?=\d{3}\b)/g, "").match(/\d+/g) ?? []).map(Number);
  return brief.claims.filter(({ verdict, kind, text, passageIds }) => {
    if (verdict !== "supported" || kind === "calculation" || kind === "note") return false;
    const passages = brief.passages.filter(({ id }) => passageIds.includes(id));
    const sources = brief.sources.filter(({ id }) => passages.some(({ sourceId }) => sourceId === id));
    const cited = [...passages.map((each) => each.text), ...sources.flatMap((each) => [each.title, each.published])];
    const known = new Set(numbersIn([brief.question, ...cited].join(" ")));
    return numbersIn(text).some((number) => !known.has(number));
  });
}
