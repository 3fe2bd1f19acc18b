/** Forms that no suffix rule joins. Questions use the first ("When did it begin?") and their answers the others. */
const IRREGULAR = new Map(
  `become became,begin began begun,break broke broken,bring brought,build built,buy bought,choose chose chosen,
  child children,come came,die died dies death,draw drew drawn,fall fell fallen,fight fought,fly flew flown,
  give gave given,grow grew grown growth,hold held,keep kept,lead led,lose lost,make made,man men,meet met,pay paid,
  rise rose risen,run ran,say said,see seen,sell sold,send sent,sing sang sung,speak spoke spoken,spend spent,
  take took taken,teach taught,use used uses using,win won,woman women,write wrote written`
    .split(/,\s*/)
    .flatMap((forms) => forms.split(" ").map((form, _, [base = form]) => [form, base] as const)),
);

/** Cutting words to a length joins most derived forms ("deliver", "delivery") in any language with suffixes. */
const STEM_CHARS = 6;

/** A light stem of a lower-case word. It is a key for matching, not a word. */
export function stem(word: string): string {
  if (/^[a-z]+$/.test(word)) return latinStem(word);
  if (/\d/.test(word)) return word.replace(/,(?=\d{3})/g, "");
  if (/^\p{sc=Latin}/u.test(word)) return latinStem(word.normalize("NFD").replace(/\p{M}/gu, ""));
  if (/^\p{sc=Cyrillic}/u.test(word)) {
    return word
      .replaceAll("ё", "е")
      .replace(/\p{M}/gu, "")
      .replace(/(?<=.{3})(ами|ями|ого|его|ому|ему|ыми|ими|[аяиы]х|[аяоеиы]м|[ое]в|[аеиоуыэюяйь]{1,2})$/, "")
      .slice(0, STEM_CHARS);
  }
  if (/^\p{sc=Arabic}/u.test(word)) {
    return word
      .replace(/[\p{M}ـ]/gu, "")
      .replace(/[أإآ]/g, "ا")
      .replace(/^([وبكف]?ال|لل|و)(?=.{3})/, "")
      .replace(/(?<=.{3})(ها|هم|ات|ان|ون|ين|ية|[ةهيىا])$/, "");
  }
  if (/^\p{sc=Devanagari}/u.test(word)) return word.replaceAll("\u093C", "").replace(/(?<=.{2})\p{M}{1,2}$/u, "");
  return word;
}

function latinStem(word: string): string {
  return (IRREGULAR.get(word) ?? word)
    .replace(/(?<=.{2})ie[sd]$/, "y")
    .replace(/(?<=.{2}[^su])s$/, "")
    .replace(/(?<=.{3})(ing|ed)$|(?<=.{4})(ly|ion|er)$/, "")
    .replace(/(?<=.{3})e$/, "")
    .replace(/(?<=.{2})([^s])\1$/, "$1")
    .slice(0, STEM_CHARS);
}
