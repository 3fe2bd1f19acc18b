import { join } from "node:path";
import { z } from "zod";
import { readJsonLines } from "./data.ts";

const Article = z.object({ url: z.url(), title: z.string(), text: z.string(), lang: z.string() });
export type Article = z.infer<typeof Article>;

const CorpusQuestion = z.object({
  question: z.string(),
  /** Alternatives: mentioning one is enough. */
  answers: z.array(z.string()),
  gold_urls: z.array(z.string()),
  type: z.string(),
  lang: z.string(),
});
export type CorpusQuestion = z.infer<typeof CorpusQuestion>;

export function readCorpus(dataDir: string): Promise<Article[]> {
  return readJsonLines(join(dataDir, "qa/corpus.jsonl"), Article);
}

export function readCorpusQuestions(dataDir: string): Promise<CorpusQuestion[]> {
  return readJsonLines(join(dataDir, "qa/questions.jsonl"), CorpusQuestion);
}

const K1 = 1.2;
const B = 0.75;

/** Words, and pairs of Chinese characters. Not the product's tokeniser: a real search engine would not share it. */
function tokensOf(text: string): string[] {
  return (text.toLowerCase().match(/\p{sc=Han}+|(?:(?!\p{sc=Han})[\p{L}\p{N}\p{M}])+/gu) ?? []).flatMap((word) =>
    /^\p{sc=Han}./u.test(word) ? Array.from(word.slice(1), (_, at) => word.slice(at, at + 2)) : word,
  );
}

/** Plain BM25 over whole articles, best first. */
export function searchEngine(articles: readonly Article[]): (query: string, limit: number) => Article[] {
  const postings = new Map<string, Map<Article, number>>();
  const lengths = new Map<Article, number>();
  for (const article of articles) {
    const tokens = tokensOf(`${article.title} ${article.text}`);
    lengths.set(article, tokens.length);
    for (const token of tokens) {
      const counts = postings.get(token) ?? new Map<Article, number>();
      postings.set(token, counts.set(article, (counts.get(article) ?? 0) + 1));
    }
  }
  const meanLength = [...lengths.values()].reduce((sum, length) => sum + length, 0) / articles.length;

  return (query, limit) => {
    const scores = new Map<Article, number>();
    for (const token of new Set(tokensOf(query))) {
      const counts = postings.get(token) ?? new Map<Article, number>();
      const rarity = Math.log(1 + (articles.length - counts.size + 0.5) / (counts.size + 0.5));
      for (const [article, count] of counts) {
        const damping = K1 * (1 - B + (B * (lengths.get(article) ?? 0)) / meanLength);
        scores.set(article, (scores.get(article) ?? 0) + (rarity * count * (K1 + 1)) / (count + damping));
      }
    }
    return [...scores]
      .toSorted((a, b) => b[1] - a[1])
      .slice(0, limit)
      .map(([article]) => article);
  };
}

/** At most `limit` items, evenly spaced, so that a short evaluation still meets every kind of question. */
export function spread<T>(items: readonly T[], limit: number): T[] {
  const share = Math.min(1, limit / items.length);
  return items.filter((_, index) => Math.floor(index * share) !== Math.floor((index - 1) * share));
}
