import { Parser } from "htmlparser2";
import type { ParseInput } from "./readers/content.ts";

/** The tag stands in the head of a page that holds little else. */
const HEAD_BYTES = 16 * 1024;
/** After a longer wait, the page is there to be read, and the refresh only ends a session or brings the news. */
const MAX_DELAY_SECONDS = 10;
const REFRESH = /^\s*([\d.]+)\s*[;,\s]\s*(?:url\s*=\s*)?["']?([^"']+)/i;

/** The other address to which a page sends its visitors with a `meta refresh`, if it does. */
export function refreshTarget({ bytes, url, contentType }: ParseInput): string | undefined {
  if (contentType && !/html/i.test(contentType)) return undefined;
  let target: string | undefined;
  // Within `noscript`, the tag leads to an apology for browsers without scripts.
  let isForNoScript = false;
  new Parser({
    onopentag(name, attributes) {
      isForNoScript ||= name === "noscript";
      if (name !== "meta" || isForNoScript || attributes["http-equiv"]?.toLowerCase() !== "refresh") return;
      const [, delay, address] = REFRESH.exec(attributes.content ?? "") ?? [];
      if (address && Number(delay) <= MAX_DELAY_SECONDS && URL.canParse(address, url))
        target ??= new URL(address, url).href;
    },
    onclosetag: (name) => void (isForNoScript &&= name !== "noscript"),
  }).end(new TextDecoder().decode(bytes.subarray(0, HEAD_BYTES)));
  return target?.split("#")[0] === url ? undefined : target;
}
