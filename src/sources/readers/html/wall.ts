import { FootnoteError } from "../../../support/errors.ts";

/** What a site sends in place of a page is short. An article about such walls is longer. */
const MAX_WALL_CHARS = 1000;
const MAX_CONSENT_CHARS = 4000;
const MAX_SHELL_CHARS = 250;
/** Less than a sentence, beside an empty box for a script to fill. */
const MAX_FRAME_CHARS = 80;
/** Of a consent page's text, this much is about consent. */
const CONSENT_SHARE = 0.6;

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "iu");

const WALL_TITLE = anyOf(
  "^(just a moment|one moment|one more step|please wait|un instant|un momento|nur einen moment|einen moment)(,? (please|bitte))?\\W*$",
  "^(access (is )?denied|zugriff verweigert|(403 )?forbidden|blocked|request (rejected|blocked)|too many requests)\\W*($|[|–-])",
  "^(client challenge|security check(point)?|(human|bot|browser) (verification|check)|robot check|captcha)\\W*($|[|–-])",
  "^(attention required!|pardon our interruption|ddos-guard|vercel security checkpoint|access to this page has been denied)",
);
/** Each speaks to the visitor, which a text about bots does not. */
const WALL_TEXT = anyOf(
  "(verif|confirm|prov|check|mak(e|ing) sure|ensur|show us|let us know)\\w* (that |if |whether )?you( a|['’])re (a |not a )?(real )?(human|person|(ro)?bot)",
  "are you a (human|(ro)?bot)\\?|think (that )?you (are|were) a bot|press (&|and) hold|prove your humanity",
  "(checking|verifying) (your browser|(if|that) (the site|your) connection)|security of your connection",
  "(unusual|automated|suspicious) (traffic|activity|requests|queries) from your|you(['’]ve| have) been blocked",
  "your (request|access|ip( address)?)( to this \\w+)? (has been|was|is) (blocked|denied|limited)|requested url was rejected",
  "(complete|solve) the (security check|captcha|challenge)|enter the characters you see|incapsula incident id",
  "enable (javascript|js) and (cookies|disable any ad)|you don['’]t have permission to access|undeclared automated tool",
  "dass sie (ein mensch|kein (ro)?bot)|que vous (êtes (un )?humain|n['’]êtes pas un robot)|que (eres|usted es) (un (ser )?)?humano",
  "что вы (не робот|человек)|人机验证|请完成安全验证|您是真人|ロボットではない|人間であることを確認",
);
const CONSENT =
  /cookie|consent|privacy|personal(i[sz]| data)|partners|tracking|einwillig|zustimm|datenschutz|confidentialit|privacidad/i;
const ASKS_CONSENT = anyOf(
  "before you continue|bevor sie (zu .* )?(fortfahren|weitergehen)|avant de continuer|(accept|reject|allow) (all|cookies)|i (agree|accept)",
  "(accept|agree) (and|&) continue|alle (akzeptieren|ablehnen)|akzeptieren und weiter|tout (accepter|refuser)|(aceptar|rechazar) todo",
);
/** A site's own account of its cookies is a page that someone may ask about. */
const POLICY = /policy|terms|notice|statement|richtlinie|erklärung|politique|política/i;
const SHELL_TEXT = anyOf(
  "(^|\\n)\\W*(loading|redirecting|please wait|wird geladen|lädt|chargement|cargando|загрузка|加载中|読み込み中)(,?( \\p{L}+){0,4}\\s*(…|\\.\\.\\.)|\\W*($|\\n))",
  "(enable|turn on|requires?|needs?) javascript|javascript (is|must be) (required|disabled|enabled|not available)",
);

interface Seen {
  title: string;
  /** The main text. */
  text: string;
  /** All that the page shows, with its buttons and banners. */
  shown?: string;
  /** The page has an empty box where its scripts would put the content. */
  awaitsScript?: boolean;
  /** It is a file, which someone chose to keep. */
  isSaved?: boolean;
}

/** Throws when a site has sent something else in place of the page. Sites do that under any status, 200 included. */
export function refuseWall({ title, text, shown = text, awaitsScript = false, isSaved = false }: Seen): void {
  const refuse = (what: string): never => {
    throw new FootnoteError("unusable", `${what}: save the page from a browser and attach it`);
  };
  const signs = [WALL_TITLE.test(title), WALL_TEXT.test(`${title}\n${(text || shown).slice(0, MAX_WALL_CHARS)}`)];
  // A team's own help page may well be called "Access denied".
  if (text.length <= MAX_WALL_CHARS && (isSaved ? signs.every(Boolean) : signs.some(Boolean)))
    refuse("refused, with a check for bots");
  if (text.length <= MAX_CONSENT_CHARS && !POLICY.test(title) && ASKS_CONSENT.test(`${title}\n${shown}`)) {
    const rest = (text || shown).split("\n").filter((line) => !CONSENT.test(line) && !ASKS_CONSENT.test(line));
    const hasFact = rest.some((line) => /\d.*[.!]$/.test(line) && !line.includes("©"));
    if (!hasFact && rest.join("").length < (text || shown).length * (1 - CONSENT_SHARE))
      refuse("refused, with a request for consent");
  }
  if (text.length <= MAX_SHELL_CHARS && (SHELL_TEXT.test(text) || (awaitsScript && text.length <= MAX_FRAME_CHARS))) {
    refuse("empty until its scripts have run");
  }
}
