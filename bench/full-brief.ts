import { faithfulSentences, type Prompt } from "../test/stand-ins/model-script.ts";

/** Where each section's sentences start among the passages', and how many it has: about 1,200 words in all. */
const SECTIONS: Record<string, [from: number, count: number]> = {
  summary: [0, 2],
  findings: [2, 5],
  notes: [53, 4],
  context: [9, 11],
  evidence: [20, 12],
  analysis: [32, 14],
  implications: [46, 7],
};

/** An analyst's reply at full length, for these sections or for all of them at once. */
export function fullBrief(prompt: Prompt, keys = Object.keys(SECTIONS)): object {
  const all = faithfulSentences(prompt);
  const section = (key: string): unknown[] => {
    const [from, count] = SECTIONS[key];
    const sentences = all.slice(from, from + count);
    if (["summary", "findings", "notes"].includes(key)) return sentences;
    return [sentences.slice(0, 7), sentences.slice(7)]
      .filter(({ length }) => length > 0)
      .map((run) => ({ type: "paragraph", columns: [], sentences: run }));
  };
  return Object.fromEntries(keys.map((key) => [key, section(key)]));
}
