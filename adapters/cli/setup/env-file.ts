import { readFile, realpath, rename, rm, writeFile } from "node:fs/promises";
import { FootnoteError, messageOf } from "../../../src/support/errors.ts";

/** New values by name. An empty one turns the setting off. */
export type Changes = Record<string, string>;

/** Matches a quoted value whole, so that a line inside one is never taken for a setting. */
const ASSIGNMENT =
  /^(\xEF\xBB\xBF)?([ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*)("[^"]*"|'[^']*'|`[^`]*`|(?:[ \t]*[^ \t#\r\n])*)/gm;
const NEEDS_NO_QUOTES = /^[\w@%+=:,./-]*$/;

/** Changes the named settings and keeps every other byte. The file is replaced in one step, for its owner's eyes only. */
export async function updateEnvFile(path: string, changes: Changes): Promise<void> {
  // A link to a file kept elsewhere stays a link.
  const target = await realpath(path).catch(() => path);
  const draft = `${target}.${process.pid}.tmp`;
  try {
    // Latin-1 maps bytes to characters one to one, so comments survive in whatever encoding they were saved.
    const before = await readFile(target, "latin1").catch(emptyIfAbsent);
    await writeFile(draft, edit(fromUtf16(before), changes), { encoding: "latin1", mode: 0o600, flush: true });
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true });
    if (error instanceof FootnoteError) throw error;
    throw new FootnoteError(
      "invalid",
      `${path} cannot be written (${messageOf(error)}): check its folder's permissions.`,
    );
  }
}

/** Windows PowerShell writes UTF-16, which cannot be edited byte by byte. */
function fromUtf16(bytes: string): string {
  if (!bytes.startsWith("\xFF\xFE")) return bytes;
  return Buffer.from(new TextDecoder("utf-16le").decode(Buffer.from(bytes, "latin1"))).toString("latin1");
}

function edit(text: string, changes: Changes): string {
  const found = new Set<string>();
  const edited = text.replace(ASSIGNMENT, (whole, bom: string = "", head: string, name: string, old: string) => {
    const value = Object.hasOwn(changes, name) ? changes[name] : undefined;
    if (value === undefined) return whole;
    found.add(name);
    if (value) return bom + head + written(name, value, /^["'`]/.exec(old)?.[0]);
    // Turned off rather than deleted: the host may want that key back.
    return old ? bom + (head + old).replace(/^(?=.)/gm, "# ") : whole;
  });

  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const added = Object.entries(changes)
    .filter(([name, value]) => value && !found.has(name))
    .map(([name, value]) => `${name}=${written(name, value)}${newline}`);
  const isMidLine = added.length > 0 && edited !== "" && !edited.endsWith("\n");
  return edited + (isMidLine ? newline : "") + added.join("");
}

/** A value takes a kind of quote that it does not hold. Double quotes also turn `\n` and `\r` into line breaks. */
function written(name: string, value: string, oldQuote?: string): string {
  const fits = (quote: string): boolean =>
    quote === "" ? NEEDS_NO_QUOTES.test(value) : !value.includes(quote) && !(quote === '"' && /\\[nr]/.test(value));
  const quote = [oldQuote ?? "", "'", '"', "`"].find(fits);
  if (quote === undefined)
    throw new FootnoteError("invalid", `${name} holds every kind of quote, so set it in the environment instead.`);
  return quote + Buffer.from(value).toString("latin1") + quote;
}

function emptyIfAbsent(error: NodeJS.ErrnoException): string {
  if (error.code === "ENOENT") return "";
  throw error;
}
