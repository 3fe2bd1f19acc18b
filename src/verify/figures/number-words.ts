import { lexicon, type Lexicon } from "../text/tokens.ts";
import type { Language } from "../text/words.ts";

export interface NumberWord {
  /** A `scale` multiplies what stands before it. A `hint` only implies its number: "third", "twice", "both". */
  role: "count" | "scale" | "hint" | "fraction";
  value: number;
}

type Entry = readonly [NumberWord, string];

const ONES = {
  en: "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen",
  de: "null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn",
  fr: "zéro un|une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize dix-sept dix-huit dix-neuf",
  es: "cero uno|un|una dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis diecisiete dieciocho diecinueve",
  pt: "zero um|uma dois|duas três quatro cinco seis sete oito nove dez onze doze treze catorze quinze",
  it: "zero uno|un|una due tre quattro cinque sei sette otto nove dieci undici dodici",
  nl: "nul één twee drie vier vijf zes zeven acht negen tien elf twaalf",
  vi: "linh|lẻ một|mốt hai ba bốn năm|lăm sáu bảy tám chín mười",
  ru: "ноль один|одна два|две|двух три|трёх|трех четыре пять|пяти шесть семь восемь девять десять",
  hi: "शून्य एक दो तीन चार पांच|पाँच छह सात आठ नौ दस",
  ar: "صفر واحد اثنان|اثنين ثلاثة|ثلاث أربعة|أربع خمسة|خمس ستة|ست سبعة|سبع ثمانية تسعة|تسع عشرة",
  zh: "零 一 二|两|兩 三 四 五 六 七 八 九",
};
const TENS = {
  en: "twenty thirty forty fifty sixty seventy eighty ninety",
  de: "zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig",
  fr: "vingt trente quarante cinquante soixante soixante-dix quatre-vingt|quatre-vingts quatre-vingt-dix",
  es: "veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa",
  it: "venti trenta quaranta cinquanta sessanta settanta ottanta novanta",
  pt: "vinte trinta quarenta cinquenta sessenta setenta oitenta noventa",
};
const SPANISH_TWENTIES =
  "veintiuno|veintiún veintidós veintitrés veinticuatro veinticinco veintiséis veintisiete veintiocho veintinueve";
const SPANISH_HUNDREDS = "doscient trescient cuatrocient quinient seiscient setecient ochocient novecient";
const ORDINALS = {
  en: "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
  de: "erste|ersten zweite|zweiten dritte|dritten vierte|vierten fünfte|fünften",
};

const word = (role: NumberWord["role"], value: number, spellings: string): Entry => [{ role, value }, spellings];
const series = (role: NumberWord["role"], words: string, first: number, step = 1): Entry[] =>
  words.split(" ").map((spellings, index) => word(role, first + index * step, spellings));

/** German writes "fünfundzwanzig" and "zweihundert" as one word. */
const GERMAN_COMPOUNDS = ["ein", ...ONES.de.split(" ").slice(2, 10)].flatMap((one, index) => [
  ...TENS.de.split(" ").map((ten, tens) => word("count", (tens + 2) * 10 + index + 1, `${one}und${ten}`)),
  word("count", (index + 1) * 100, `${one}hundert`),
  word("count", (index + 1) * 1000, `${one}tausend`),
]);

const ENGLISH: Entry[] = [
  ...series("count", ONES.en, 0),
  ...series("count", TENS.en, 20, 10),
  ...series("hint", ORDINALS.en, 1),
  ...series("hint", TENS.en.replace(/y\b/g, "ieth"), 20, 10),
  ...series("hint", "ii iii iv", 2),
  word("hint", 1, "a|an|single|once"),
  word("hint", 2, "twice|double|doubled|doubling|both|pair|couple"),
  word("hint", 3, "triple|tripled|trio"),
  ...series("hint", ONES.en.replace(/\w+/g, "$&fold"), 0),
  word("hint", 4, "quadrupled"),
  word("fraction", 1 / 2, "half|half a|half an|one half|one-half|halved|½"),
  word("fraction", 1 / 3, "a third of|one third|one-third|⅓"),
  word("fraction", 2 / 3, "two thirds|two-thirds|⅔"),
  word("fraction", 1 / 4, "a quarter|a quarter of a|one quarter|one-quarter|¼"),
  word("fraction", 3 / 4, "three quarters|three-quarters|¾"),
  word("fraction", 1 / 5, "a fifth of|one fifth|one-fifth"),
  word("scale", 12, "dozen"),
  word("scale", 100, "hundred"),
  word("scale", 1e3, "thousand"),
  word("scale", 1e5, "lakh|lakhs|lac"),
  word("scale", 1e6, "million|millions|mn|mln|mio|mio."),
  word("scale", 1e7, "crore|crores|cr"),
  word("scale", 1e9, "billion|billions|bn|bln|mrd|mrd."),
  word("scale", 1e12, "trillion|trillions|tn|trn"),
];

const FOREIGN_SCALES: Entry[] = [
  word("scale", 10, "十|mươi"),
  word("scale", 100, "百|백|hundert|trăm|सौ"),
  word("scale", 1e3, "千|천|tausend|tsd|tsd.|mille|mil|mila|duizend|nghìn|ngàn|ribu|tys.|тыс|тыс.|тысяч|тысячи|тысяча"),
  word("scale", 1e3, "हज़ार|हजार|ألف|آلاف"),
  word("scale", 1e4, "万|萬|만|vạn"),
  word("scale", 1e5, "लाख"),
  word(
    "scale",
    1e6,
    "millionen|mill.|millón|millones|milhão|milhões|milione|milioni|miljoen|miljoner|millioner|milion|miliona|miliony|milionów|milyon|triệu|juta",
  ),
  word("scale", 1e6, "млн|млн.|миллион|миллиона|миллионов|مليون|ملايين|मिलियन|ล้าน"),
  word("scale", 1e7, "करोड़"),
  word("scale", 1e8, "億|亿|억"),
  word(
    "scale",
    1e9,
    "milliarde|milliarden|milliard|milliards|md|mds|bilhão|bilhões|miliardo|miliardi|miljard|miljarder|milliarder|miliard|miliarda|miliardy|miliardów|mld|milyar",
  ),
  word("scale", 1e9, "miliar|tỷ|tỉ|млрд|млрд.|миллиард|миллиарда|миллиардов|مليار|مليارات|अरब|बिलियन|พันล้าน"),
  word("scale", 1e12, "兆|조|billionen|bio.|billón|billones|trilhão|trilhões|biljoen|triliun|trilyon|трлн|تريليون"),
];

const OWN_WORDS: Record<string, Entry[]> = {
  de: [
    // A German "Billion" is a million millions.
    word("scale", 1e12, "billion"),
    ...series("count", ONES.de, 0),
    ...series("count", TENS.de, 20, 10),
    ...series("hint", ORDINALS.de, 1),
    ...GERMAN_COMPOUNDS,
    word("hint", 1, "ein|eine|einer|einem|einen"),
    word("hint", 2, "doppelt|verdoppelt|verdoppelte|beide"),
    word("fraction", 1 / 2, "hälfte|halbe|halben"),
    word("count", 1.5, "anderthalb|eineinhalb"),
    ...ONES.de
      .split(" ")
      .slice(2)
      .map((whole, index) => word("count", index + 2.5, `${whole}einhalb`)),
  ],
  fr: [
    word("scale", 1e12, "billion|billions"),
    word("scale", 100, "cent|cents"),
    ...series("count", ONES.fr, 0),
    ...series("count", TENS.fr, 20, 10),
  ],
  es: [
    ...series("count", ONES.es, 0),
    ...series("count", TENS.es, 20, 10),
    ...series("count", SPANISH_TWENTIES, 21),
    ...series("count", SPANISH_HUNDREDS.replace(/\w+/g, "$&os|$&as"), 200, 100),
    word("count", 100, "cien|ciento"),
  ],
  pt: [...series("count", ONES.pt, 0), ...series("count", TENS.pt, 20, 10), word("count", 100, "cem")],
  it: [...series("count", ONES.it, 0), ...series("count", TENS.it, 20, 10)],
  nl: series("count", ONES.nl, 0),
  vi: series("count", ONES.vi, 0),
};

/** No word in these scripts can be mistaken for one of another language. */
const OTHER_SCRIPTS = [ONES.ru, ONES.hi, ONES.ar, ONES.zh].flatMap((words) => series("count", words, 0));

const lexicons = new Map<Language, Lexicon<NumberWord>>();

/** Kept apart by language, because Spanish "once" and German "elf" are English words too. The first meaning wins. */
export function numberWords(language: Language): Lexicon<NumberWord> {
  const known = lexicons.get(language);
  if (known) return known;
  const entries =
    language === undefined
      ? [...ENGLISH, ...FOREIGN_SCALES, ...(OWN_WORDS.de ?? []), ...OTHER_SCRIPTS]
      : [...(OWN_WORDS[language] ?? []), ...ENGLISH, ...FOREIGN_SCALES, ...OTHER_SCRIPTS];
  const made = lexicon(entries);
  lexicons.set(language, made);
  return made;
}
