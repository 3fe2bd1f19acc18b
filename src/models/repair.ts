import { jsonrepair } from "jsonrepair";
import { z } from "zod";
import type { Answerer } from "./types.ts";

type Schema = z.core.JSONSchema.JSONSchema;

const NOTHING_LISTED = /\[\s*\]|\bnull\b/;
/** A field's text ends at the quotation mark that the next field's name or a closing brace follows. */
const FIELD_TEXT = /(?<="\w{1,40}"\s{0,4}:\s{0,4}").{0,2000}?(?="\s*(?:,\s*"\w+"\s*:|,?\s*\}))/gs;

/**
 * Finds the answer in a reply that is not the bare JSON asked for, so that a second call is rarely needed. It never
 * completes a reply that breaks off.
 */
export function repair<T>(reply: string, agent: Pick<Answerer<T>, "output" | "fromProse">): T | null {
  const text = withoutThoughts(reply);
  const schema = z.toJSONSchema(agent.output);
  const answerIn = (form: string): T | undefined => {
    const attempts = objectsIn(form).filter(({ source }) => namesField(source, schema));
    const answers = attempts.map(({ value }) => agent.output.safeParse(conform(value, schema)).data);
    // The last is the final one, but an empty example after a checker's objections must not stand for its verdict.
    const full = answers.findLast((answer) => answer !== undefined && !isEmpty(answer));
    // An empty answer says that all held, so it must be written out, with no other attempt broken or cut off beside it.
    const isPlainlyEmpty = attempts.every(({ source }, index) => answers[index] && NOTHING_LISTED.test(source));
    return full ?? (isPlainlyEmpty ? answers.at(-1) : undefined);
  };
  return (
    answerIn(text) ??
    answerIn(escapeQuotes(text)) ??
    answerIn(withField(text, schema)) ??
    agent.fromProse?.(text) ??
    null
  );
}

/** Reasoning may hold drafts of the answer. Some servers drop its opening tag, and a cut-off reply lacks the closing one. */
export function withoutThoughts(reply: string): string {
  return reply.replace(/^[^]*<\/think(ing)?>/i, "").replace(/<think(ing)?>[^]*$/i, "");
}

function isEmpty(answer: unknown): boolean {
  return Object.values(answer as object).every((field) => Array.isArray(field) && field.length === 0);
}

/** Where the answer has one field, models often give that field's list alone. Empty for any other text. */
function withField(text: string, schema: Schema): string {
  const list = /^(?:```\w*)?\s*(\[[^]*\])\s*(?:```)?$/.exec(text.trim())?.[1];
  const [field, ...others] = fieldsOf(schema);
  return list && field && others.length === 0 ? `{"${field[0]}": ${list}}` : "";
}

/** A schema as a model reads it best: `{"score": number, "missing": [string]}`. */
export function shapeOf(output: z.ZodType): string {
  const show = (schema: Schema): string => {
    if (schema.anyOf) return schema.anyOf.map(show).join(" | ");
    if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
    if (schema.type === "array") return `[${show(schema.items as Schema)}]`;
    if (schema.type !== "object") return [schema.type].flat().join(" | ");
    return `{${fieldsOf(schema)
      .map(([name, field]) => `"${name}": ${show(field)}`)
      .join(", ")}}`;
  };
  return show(z.toJSONSchema(output));
}

/** Each outermost object, with its value if its brackets match and it can be mended. */
function objectsIn(text: string): { source: string; value: unknown }[] {
  const objects: { source: string; value: unknown }[] = [];
  // Strings are taken whole, so that a bracket inside one is not mistaken for structure.
  const tokens = /"(?:[^"\\]|\\.)*"|[{}[\]]/gs;
  for (let start = text.indexOf("{"); start >= 0;) {
    tokens.lastIndex = start + 1;
    const awaited = ["}"];
    for (let token; awaited.length > 0 && (token = tokens.exec(text)?.[0]);) {
      if (token === "{" || token === "[") awaited.push(token === "{" ? "}" : "]");
      else if (token === awaited.at(-1)) awaited.pop();
      else if (!token.startsWith('"')) break;
    }
    const end = tokens.lastIndex || text.length;
    const source = text.slice(start, end);
    // jsonrepair would close an open bracket, and so turn a verdict that breaks off into an empty one.
    objects.push({ source, value: awaited.length === 0 ? mended(source) : undefined });
    start = text.indexOf("{", end);
  }
  return objects;
}

function mended(source: string): unknown {
  // jsonrepair drops a backslash that escapes nothing, and fails on `\users`. It is part of the text.
  const escaped = source.replace(/\\(["'\\/bfnrt]|u[\dA-Fa-f]{4})?/g, (mark, rest) => (rest ? mark : "\\\\"));
  try {
    return JSON.parse(jsonrepair(escaped));
  } catch {
    return undefined;
  }
}

/** Escapes the quotation marks in each field's text. jsonrepair takes `"no", and` for the text's end. */
function escapeQuotes(text: string): string {
  return text.replace(FIELD_TEXT, (value) => value.replace(/\\.|"/gs, (mark) => (mark === '"' ? '\\"' : mark)));
}

function namesField(source: string, schema: Schema): boolean {
  return fieldsOf(schema).some(([name]) => looseName(source).includes(looseName(name)));
}

/**
 * Mends slips of form and invents nothing: `"0.8"`, `good_enough`, one item for a list, an empty field left out. A word
 * that is not among a field's choices becomes the first, so schemas put the plainest there.
 */
function conform(value: unknown, schema: Schema): unknown {
  if (schema.enum) return schema.enum.find((choice) => choice === String(value).trim().toLowerCase()) ?? schema.enum[0];
  const types = [schema.type, schema.anyOf?.map(({ type }) => type)].flat(2);
  if (value === undefined || value === null)
    return types.includes("null") ? null : types.includes("array") ? [] : value;
  if (schema.anyOf?.[0]) return conform(value, schema.anyOf[0]);
  if (types.includes("array")) {
    return [value]
      .flat()
      .slice(0, schema.maxItems)
      .map((item) => conform(item, schema.items as Schema));
  }
  if (types.includes("object") && typeof value === "object") {
    const given = new Map(Object.entries(value).map(([name, field]) => [looseName(name), field as unknown]));
    const fields = fieldsOf(schema);
    // An object with none of the fields is some other answer, and must not pass for an empty one.
    if (!fields.some(([name]) => given.has(looseName(name)))) return value;
    return Object.fromEntries(fields.map(([name, field]) => [name, conform(given.get(looseName(name)), field)]));
  }
  if (typeof value === "number" && types.includes("string")) return String(value);
  if (typeof value !== "string") return value;
  if (types.includes("boolean") && /^(true|false)$/i.test(value)) return value.toLowerCase() === "true";
  return (types.includes("number") || types.includes("integer")) && value.trim() ? Number(value) : value;
}

function fieldsOf(schema: Schema): [string, Schema][] {
  return Object.entries(schema.properties ?? {}) as [string, Schema][];
}

function looseName(name: string): string {
  return name.toLowerCase().replace(/[^a-z]/g, "");
}
