/** The languages whose month names are tried on any text, because pages often declare no language, or their template's. */
export const COMMON_LANGUAGES = "en de es fr pt it nl pl ru uk tr id sv ro cs el ar hi".split(" ");

/** Spellings in wide use that `Intl` gives only for a region, or not at all. */
const VARIANTS: Record<string, Record<string, number>> = {
  en: { sept: 9 },
  de: { jänner: 1 },
  ru: Object.fromEntries(
    "январе феврале марте апреле мае июне июле августе сентябре октябре ноябре декабре"
      .split(" ")
      .map((name, index) => [name, index + 1]),
  ),
  hi: { फरवरी: 2, अक्टूबर: 10 },
};

const cache = new Map<string, ReadonlyMap<string, number>>();

/** Month names in lower case, with their numbers from 1 to 12: alone and beside a day, where many languages inflect them. */
export function monthNames(language: string, length: "long" | "short"): ReadonlyMap<string, number> {
  const cached = cache.get(`${language} ${length}`);
  if (cached) return cached;
  const names = new Map(Object.entries(VARIANTS[language] ?? {}));
  for (const day of ["numeric", undefined] as const) {
    const format = new Intl.DateTimeFormat(language, { month: length, day, calendar: "gregory", timeZone: "UTC" });
    for (let index = 0; index < 12; index++) {
      const name = format.formatToParts(Date.UTC(2000, index, 1)).find((part) => part.type === "month");
      if (name) names.set(name.value.toLowerCase().replace(/\.$/, ""), index + 1);
    }
  }
  cache.set(`${language} ${length}`, names);
  return names;
}
