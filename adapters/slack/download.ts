import { z } from "zod";
import type { Attachment } from "../../src/chat/platform.ts";
import type { NamedBytes } from "../../src/sources/types.ts";
import { FootnoteError } from "../../src/support/errors.ts";
import type { Api } from "./api.ts";
import { readAtMost } from "./body.ts";
import { classify, SCOPE_FIX } from "./errors.ts";

const TRANSFER_TIMEOUT_MS = 60_000;

/** In a channel shared between organisations, a file arrives as little more than its id. */
export const SlackFile = z
  .object({
    id: z.string(),
    name: z.string().nullish(),
    size: z.number().default(0),
    url_private_download: z.string().default(""),
  })
  .transform(({ id, name, size, url_private_download }): Attachment => ({
    id,
    name: name ?? id,
    size,
    url: url_private_download,
  }));

/** Whether an address is Slack's. Files are fetched from no other, because the bot token goes with the request. */
function isSlackAddress(address: string, apiUrl: string): boolean {
  const url = URL.parse(address);
  if (!url) return false;
  return url.origin === new URL(apiUrl).origin || (url.protocol === "https:" && url.hostname.endsWith(".slack.com"));
}

async function fetchFile(file: Attachment, maxBytes: number, botToken: string): Promise<Buffer | null> {
  const response = await fetch(file.url, {
    headers: { authorization: `Bearer ${botToken}` },
    signal: AbortSignal.timeout(TRANSFER_TIMEOUT_MS),
  });
  if (!response.ok) {
    await response.body?.cancel();
    const code = response.status === 429 || response.status >= 500 ? "unavailable" : "unusable";
    throw new FootnoteError(code, `Slack did not hand over ${file.name} (status ${response.status}). Attach it again.`);
  }
  const bytes = await readAtMost(response, maxBytes);
  // Slack answers a token that may not read the file with its sign-in page, and status 200.
  if (bytes && bytes.length !== file.size && response.headers.get("content-type")?.startsWith("text/html")) {
    throw new FootnoteError("unusable", `Slack did not let Footnote read ${file.name}: ${SCOPE_FIX}.`);
  }
  return bytes;
}

export async function download(
  api: Api,
  config: { botToken: string; apiUrl: string },
  given: Attachment,
  maxBytes: number,
): Promise<NamedBytes> {
  try {
    const { file } = given.url
      ? { file: given }
      : await api.call("files.info", { file: given.id }, z.object({ file: SlackFile }));
    if (!isSlackAddress(file.url, config.apiUrl)) {
      throw new FootnoteError("unusable", `${file.name} is not stored in Slack. Upload the file itself.`);
    }
    const bytes = file.size > maxBytes ? null : await fetchFile(file, maxBytes, config.botToken);
    if (bytes) return { name: file.name, bytes };
    const limit = `${Number((maxBytes / 2 ** 20).toPrecision(3))} MB`;
    throw new FootnoteError("refused", `${file.name} is larger than ${limit}. Attach a smaller file.`);
  } catch (cause) {
    if (cause instanceof FootnoteError) throw cause;
    const code = classify(cause).kind === "retry" ? "unavailable" : "unusable";
    throw new FootnoteError(code, `Slack did not hand over ${given.name}. Attach it again.`, { cause });
  }
}
