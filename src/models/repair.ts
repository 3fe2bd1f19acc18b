import { z } from "zod";
import type { Answerer } from "./types.ts";

type Schema = z.core.JSONSchema.JSONSchema;

/** Finds the answer in a reply that is not the bare JSON asked for, so that a second call is rarely needed. */
export function repair<T>(reply: string, agent: Pick<Answerer<T>, "output" | "fromProse">): T | null {
  const text = withoutThoughts(reply);
  const schema = z.toJSONSchema(agent.output);
  const answersIn = (form: string): T[] =>
    objectsIn(form).flatMap((candidate) => {
      const parsed = agent.output.safeParse(conform(candidate, schema));
      return parsed.success ? [parsed.data] : [];
    });
  const plain = answersIn(text);
  const answers = plain.length > 0 ? plain : answersIn(withField(text, schema));
  // The last is the final one, but an empty example after a checker's objections must not stand for its verdict.
  return answers.findLast((answer) => !isEmpty(answer)) ?? answers.at(-1) ?? agent.fromProse?.(text) ?? null;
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

function objectsIn(text: string): unknown[] {
  const objects: unknown[] = [];
  let depth = 0;
  let json = "";
  // Strings are taken whole, so that a brace or a comma inside one is not mistaken for structure.
  const tokens = /"(?:[^"\\]|\\.)*"|(?<trailingComma>,(?=\s*[}\]]))|[^"{},]+|./gs;
  for (const { 0: token, groups } of text.slice(Math.max(0, text.indexOf("{"))).matchAll(tokens)) {
    if (token === "{") depth += 1;
    if (depth === 0 || groups?.["trailingComma"]) continue;
    json += token.replaceAll("\n", " ");
    if (token !== "}" || --depth > 0) continue;
    try {
      objects.push(JSON.parse(json));
    } catch {
      // Braces in prose.
    }
    json = "";
  }
  return objects;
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
