import { expect, test } from "vitest";
import { languageOf } from "../../src/evidence/language.ts";
import { keywords, searchTerms, indexTerms } from "../../src/evidence/index-terms.ts";

test.each([
  ["delivered", "delivery"],
  ["batteries", "Battery"],
  ["build", "built"],
  ["5,200", "5200"],
  ["café", "CAFE"],
  ["ＧＰＴ", "gpt"],
  ["столица", "столицы"],
  ["الجامعات", "جامعة"],
  ["人口", "东京的人口很多"],
  ["서울", "서울에서"],
  ["ประชากร", "จำนวนประชากรของเมือง"],
])("a search for %s finds %s", (query, text) => {
  const wanted = searchTerms(query).map(({ term }) => term);
  expect(wanted).not.toEqual([]);
  expect(indexTerms(text)).toEqual(expect.arrayContaining(wanted));
});

test("a question loses its stop words, but not an acronym that is spelt like one", () => {
  expect(searchTerms("Explain who funds the WHO in Fennow").map(({ word, role }) => `${word}:${role}`)).toEqual([
    "Explain:framing",
    "funds:plain",
    "WHO:name",
    "Fennow:name",
  ]);
});

test("a short question is its own query", () => {
  expect(keywords("How do heat pumps perform below freezing?")).toBe("How do heat pumps perform below freezing?");
});

test("a 2,000-character question becomes a short query about what it asks", () => {
  const background = "We talked about many matters at lunch and nobody could agree on anything much. ".repeat(25);
  const query = keywords(`${background}What did the Fennow barrage cost? Thanks.`);
  expect(query).toContain("Fennow barrage cost");
  expect(query.length).toBeLessThan(200);
});

test.each(["x".repeat(3000), "?".repeat(3000), "东京人口有多少".repeat(400)])(
  "any long text gives a query within the limit: %#",
  (text) => {
    expect(keywords(text, 80)).toMatch(/^.{1,80}$/);
  },
);

test.each([
  ["en", "heat pumps"],
  ["en", "What does 东京 mean?"],
  ["de", "Wann wurde die Brücke gebaut?"],
  ["es", "¿Cuándo se construyó el puente?"],
  ["fr", "Quand le pont a-t-il été construit ?"],
  ["vi", "Dân số của Hà Nội là bao nhiêu?"],
  ["ru", "Когда построили мост?"],
  ["uk", "Коли було збудовано міст?"],
  ["zh", "东京有多少人口？"],
  ["ja", "東京の人口は？"],
  ["ar", "متى بني الجسر؟"],
])("guesses %s for %s", (language, question) => {
  expect(languageOf(question)).toBe(language);
});

test.each([
  "EU AI Act deadline",
  "Generative AI market size",
  "generative ai market size",
  "Los Angeles wildfire costs",
  "Las Vegas Los Angeles rail link",
  "UN climate finance pledges",
  "MIT endowment returns",
  "El Niño forecast",
  "São Paulo GDP per capita",
  "Leonardo da Vinci e-book sales",
  "de facto standards, de jure standards",
  "café résumé tips",
])("a name, an abbreviation or one borrowed word leaves a question English: %s", (question) => {
  expect(languageOf(question)).toBe("en");
});

test.each([
  ["de", "Kosten der Wärmepumpe"],
  ["de", "WANN WURDE DIE BRÜCKE GEBAUT?"],
  ["es", "¿Precio actual?"],
  ["fr", "prix de l'essence"],
  ["pl", "cena węgla"],
  ["vi", "thị trường xe điện"],
])("two votes, or letters that English lacks, make a short question %s: %s", (language, question) => {
  expect(languageOf(question)).toBe(language);
});

test.each([
  ["MIT endowment returns", "MIT"],
  ["WHO Budget", "WHO"],
  ["Was kostet ein Studium am MIT?", "MIT"],
])("an abbreviation is never a stop word: %s", (question, word) => {
  expect(searchTerms(question).map((term) => term.word)).toContain(word);
});
