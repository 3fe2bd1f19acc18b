import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkClaim } from "../../src/verify/check.ts";

const check = (text, source, more = {}) => checkClaim({ text }, { sources: [source], ...more }).problems;

describe("a claim and the source that bears it out", () => {
  test.each([
    ["It has 3,800 staff.", "It has 3800 staff."],
    ["It cost $4.2 billion.", "The price was US$4,237m."],
    ["It cost €1,234,567.50.", "Le prix est de 1 234 567,50 €."],
    ["It has 25 plants.", "It has twenty-five plants."],
    ["It has 250,000 users.", "It has two hundred and fifty thousand users."],
    ["It raised ₹25 million.", "It raised Rs 2.5 crore."],
    ["It has 1.2 million users.", "It has 12,00,000 users."],
    ["The city has 120 million visitors.", "観光客は1億2000万人です。"],
    ["It has 35 million users.", "用户有三千五百万。"],
    ["It rose by 45%.", "ارتفع بنسبة ٤٥٪"],
    ["It has over 1,800 stores.", "It has 1,821 stores."],
    ["It has nearly 50% of the market.", "Its share is 48.6 percent."],
    ["It costs $4 million to $5 million.", "It costs $4–5 million."],
    ["It lasts 2 years.", "It lasts 24 months."],
    ["It rose by 0.25 percentage points.", "It rose by 25 basis points."],
    ["The suspect is 23 years old.", "The suspect, 23, was held."],
    ["Revenue was $4.2 billion.", "Results (in millions of dollars)\nRevenue | 4,213"],
    ["It opened in the 1990s.", "It opened in 1994."],
    ["It starts at 2:20 p.m.", "It starts at 14:20."],
    ["It opened on March 5, 2024.", "Opened: 2024-03-05"],
    ["It opened on 5 March 2024.", "2024年3月5日に開業した。"],
    ["It ran until 7 March.", "It ran on March 5-7, 2024."],
    [
      "Der Umsatz der Firma stieg am 5. März 2024 auf 4,2 Mrd. Euro.",
      "On March 5, 2024 the sales rose to €4.2 billion.",
    ],
    ["Die Schulden liegen bei 1,5 Billionen Dollar.", "The debt is $1.5 trillion."],
    ["Doanh thu của Hoa Kỳ đạt 4,2 tỷ USD vào ngày 5 tháng 3 năm 2024.", "US sales were $4.2bn on 5 March 2024."],
    ["Công ty có 2.500 nhân viên và tăng 12,5% trong năm 2023.", "In 2023 it grew by 12.5% to 2,500 staff."],
    ["She said “we will not … sell the plant”.", '"We will not, ever, sell the plant," she said.'],
    ["Sie sagte, das sei „ein großer Schritt für die Firma“.", 'It is "a big step for the firm", she said.'],
    ["The rule binds the European Union and Dutch banks.", "The rule binds the EU and banks in the Netherlands."],
    ["The budget is 120 million won.", "예산은 1억 2000만 원이다."],
    ["It has 12,345 members.", "会员有1万2,345人。"],
    ["It has 1,500 staff.", "従業員は１，５００人です。"],
    ["It has 75 sites.", "Elle compte soixante-quinze sites dans le pays."],
    ["It has 225 sites.", "La empresa tiene doscientas veinticinco sedes en el país."],
    ["Its sales grew 10-fold by its 50th year.", "Its sales grew tenfold by its fiftieth year."],
    ["The phase 3 trial ended.", "The Phase III trial ended."],
    ["The p-value was 0.05.", "The result held (p=.05)."],
    ["It ran from 2019 to 2020.", "It ran in the 2019/20 season."],
    ["The firm has about 150 employees.", "The firm has 147 staff."],
    ["It reached 40°C.", "It reached 104F."],
    ["It emits 5 million tonnes.", "It emits 5 Mt."],
    ["It cost SEK 500 million.", "It cost 500 million Swedish kronor."],
    ["It cost 5 million pesos.", "El costo fue de $5 millones de pesos."],
    ["It has V90-3MW turbines.", "It has V90-3MW turbines."],
    ["The war has lasted 40 years.", "It is the 40th anniversary of the war."],
    ["It rains on 56 days.", "The number of days with rain is 56. It is dry in the summer."],
    ["Sales in 2023 won praise.", "Sales in 2023 were praised."],
    ["La empresa en 2023 ha abierto 40 tiendas.", "The firm opened 40 shops in 2023."],
    ["Doanh thu quý 3 năm 2024 tăng 15%.", "Revenue rose 15% in the third quarter of 2024."],
    ["Revenue was $450 million.", "USD million\nYear 2022 2023\nRevenue 380 450"],
    ["Revenue was $4.2 million.", "(US$'000)\nRevenue | 4,213"],
    ["It cost $2.5 billion.", "All figures in millions unless stated\nCost | $2,500"],
    ["It starts at 14:30.", "Il commence à 14h30 dans la salle."],
    ["It opened on 1 February 2025.", "Published 01-Feb-25"],
    ["It opened on 1 February 2025.", "2025. 2. 1. 개장"],
    ["It began in March 2024.", "It ran March–May 2024."],
    ["It was sold on 1 March 2017.", "25 August 2019\nPosted on 2 March 2017\nIt was sold on Wednesday."],
    ["Step 3: Drain the pasta [2].", "Drain the pasta."],
    ['He said "[t]he plan is on track".', '"The plan is on track," he said.'],
    ['He said "we are ready, and we will win".', '"We are ready," he said, "and we will win."'],
    ['It is in "Blue Harbour: A Tribute to Sailors".', "It is in Blue Harbour, the new tribute to all sailors."],
    ["It was backed by the Food and Drug Administration and the DOJ.", "The FDA and Department of Justice backed it."],
    ["The plant is run by Mueller.", "The plant is run by Müller."],
  ])("%s", (claim, source) => expect(check(claim, source)).toEqual([]));
});

describe("a claim that its source does not bear out", () => {
  test.each([
    ["It took 2 years.", "It took 2,500 workers.", "2 years"],
    ["It took 2 years.", "It took 2 workers for the job.", "2 years"],
    ["It rose by 5%.", "It rose by 5 percentage points.", "5%"],
    ["It has 4.2 million users.", "It has 4.2 billion users.", "4.2 million"],
    ["It is 5 miles long.", "It is 5 km long.", "5 miles"],
    ["It cost $1 billion.", "It cost $1.4 billion.", "$1 billion"],
    ["It has more than 500 staff.", "It has nearly 500 staff.", "more than 500"],
    ["It has over 1,900 stores.", "It has 1,821 stores.", "over 1,900"],
    ["It has forty plants.", "It has thirty plants.", "forty"],
    ["The owner is 19 months old.", "The owner, 19, left last month.", "19 months"],
    ["It opened in 2020.", "It opened in 2018.", "2020"],
    ["It runs on GPT-5.", "It runs on GPT-4.", "GPT-5"],
    ["It opened on 6 March 2024.", "It opened on 5 March 2024 with 6 staff.", "6 March 2024"],
    ["Die Firma hat 2.500 Werke.", "The firm has 2.5 plants.", "2.500"],
    ["Doanh thu đạt 4,2 triệu USD.", "The sales were $4.2 billion.", "4,2 triệu USD"],
    ['She said "we will sell the plant".', '"We will not sell the plant," she said.', "we will sell the plant"],
    ["The plant was sold to Zorbex.", "The plant was sold to Quillon.", "Zorbex"],
    ["Revenue was $5 million in Zorbia.", "Revenue was $5 million in Quillia.", "Zorbia"],
    ["It was sold to Ardent Systems.", "It was sold as scrap.", "Ardent Systems"],
    ["Revenue was 5 billion won.", "Revenue was 5 billion yen.", "5 billion won"],
    ["Revenue was $5 million.", "Revenue was 5 million pesos.", "$5 million"],
    ["Revenue was ₺500 million.", "Revenue was $500 million.", "₺500 million"],
    ["It pumps 5 million barrels.", "It pumps 5 million tonnes.", "5 million barrels"],
    ["It reached 40°F.", "It reached 40°C.", "40°F"],
    ["It rose by one percent.", "It rose by nine percent.", "one percent"],
    ["It will cost $3.", "It will cost $3–5 billion.", "$3"],
    ["The fee is $40 million.", "The fee is $40. It will result in millions losing cover.", "$40 million"],
    ["It has 500 plants.", "It has 2 500 plants.", "500"],
    ["It runs on the H100.", "It runs on the A100.", "H100"],
    ["Sales rose in Q3.", "Sales rose 3% in Q2.", "Q3"],
    ['It is in "Blue King Returns".', "It is in Red King Returns.", "Blue King Returns"],
  ])("%s", (claim, source, named) => expect(check(claim, source)).toEqual([expect.stringContaining(named)]));

  test("is told what the source has instead", () => {
    expect(check("It cost $4.2 billion.", "It cost €4.2 billion.")).toEqual([
      'The figure "$4.2 billion" is not in the cited text, which has "€4.2 billion".',
    ]);
  });
});

test("days and years may be counted from the publication date", () => {
  const dates = ["2024-03-07"];
  const source = "It said on Tuesday that sales fell last year.";
  expect(check("On 5 March 2024 it said that sales fell in 2023.", source, { dates })).toEqual([]);
  expect(check("On 4 March 2024 it said that sales fell in 2022.", source, { dates })).toHaveLength(2);
});

test("a number is the same in every locale's spelling", () => {
  const locales = fc.constantFrom("en", "en-IN", "de", "de-CH", "fr", "ar-EG", "hi-u-nu-deva");
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1e11 }), locales, (cents, locale) => {
      const write = (amount, where) => (amount / 100).toLocaleString(where, { minimumFractionDigits: 2 });
      const source = `${write(cents, locale)} €`;
      expect(check(`It cost €${write(cents, "en")}.`, source)).toEqual([]);
      expect(check(`It cost €${write(cents + 1, "en")}.`, source)).toHaveLength(1);
    }),
    { seed: 1 },
  );
});

test("any text bears itself out", () => {
  const pieces = [
    "5",
    "1,500",
    "2024",
    "March",
    "$",
    "%",
    "million",
    "-",
    "/",
    ".",
    '"',
    "Zorbex",
    "the",
    "万",
    "years",
    " ",
    " ",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 14 }), (parts) => {
      expect(check(parts.join(""), parts.join(""))).toEqual([]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each(["9", "1,", "1 ", "“", "million ", "May 5 "])("reads a page of nothing but %j", (piece) => {
  expect(check("It cost $77.", piece.repeat(20_000))).toHaveLength(1);
});

test("refuses a claim far longer than a sentence", () => {
  expect(check("word ".repeat(1000), "word")).toEqual([expect.stringContaining("3,000 characters")]);
});

describe("the notation of contracts, accounts and tables", () => {
  test.each([
    ["The notice is ninety (90) days.", "The notice is 90 days.", "The notice is 90 weeks."],
    ["The term is twenty-four (24) months.", "The term is 2 years.", "The term is 24 days."],
    ["The result was $(12.4) million.", "The loss was $12.4 million.", "The loss was $12.4 billion."],
    ["The fee is $45^1 million.", "The fee is $45 million.", "The fee is $45."],
    ["The dividend is 12.5p a share.", "The dividend is 12.5 pence.", "The dividend is £12.5."],
    ["Der Umsatz lag bei 48.200 TEUR.", "Der Umsatz lag bei 48,2 Mio. Euro.", "Der Umsatz lag bei 48.200 Euro."],
    [
      "El grupo invirtió 2.300 millones de euros en las plantas.",
      "It invested €2.3 billion.",
      "It invested €2.3 million.",
    ],
    ["Year: 2025; Revenue (€m): 1,200", "Revenue was €1.2 billion.", "Revenue was €1,200."],
    ["Revenue (EUR m): 1,200", "Revenue was €1,200 million.", "Revenue was $1,200 million."],
    ["Revenue ($000s): 4213", "Revenue was $4.2 million.", "Revenue was $4,213."],
    ["Plant: Aby; Output (GWh): 310", "Its output is 310 GWh.", "Its output is 310 MWh."],
    ["Revenue was €1.2 billion.", "Acme; revenue (€m): 1,200", "Acme; revenue (€m): 120"],
    ["The plant has 31 MW.", "Aby; capacity (mw): 31", "Aby; capacity (gw): 31"],
    ["Earnings per share (€); 2025 (€m): 2.15", "Earnings per share were €2.15.", "Earnings per share were €2.51."],
    ["Currency: USD; Salary (min): 50,000", "The minimum salary is $50,000.", "The minimum salary is $60,000."],
    ["Acme is number one in five countries.", "Acme leads in 5 countries.", "Acme has a share of 20%."],
    ["Revenue: 4045 (in thousands of dollars)", "Revenue was $4.045 million.", "Revenue was $4.045 billion."],
    ["A reply takes 120 ms.", "A reply takes 120 milliseconds.", "A reply takes 120 seconds."],
    ["The level is 420 ppm.", "The level is 420 parts per million.", "The level is 420 ppb."],
    ["It carries 55 bcm of gas.", "It carries 55 billion cubic metres.", "It carries 55 million cubic metres."],
    ["One in five adults smokes.", "In all, 20% of adults smoke.", "In all, 25% of adults smoke."],
  ])("%s", (source, sound, wrong) => {
    expect(check(sound, source)).toEqual([]);
    expect(check(wrong, source)).toHaveLength(1);
  });
});

describe("the direction of a change", () => {
  test.each([
    ["Sales rose 5%.", "Sales fell by 5%."],
    ["There was a 5% drop in sales.", "Sales were up about 5 percent."],
    ["Profit grew by over $3 million.", "Profit showed a decline of $3.2 million."],
  ])("%s is not borne out by %s", (text, source) => {
    expect(check(text, source)).toEqual([expect.stringMatching(/has a (rise|fall) of .* has a (rise|fall)\.$/)]);
  });

  test.each([
    ["Sales rose 5%.", "Costs fell 5% and sales climbed 5%."],
    ["Inflation rose to 5%.", "Inflation later fell from 5%."],
    ["Prices fell by up to 5%.", "Prices dropped 5%."],
    ["Output fell 2%.", "Output showed negative growth of 2%."],
    ["The firm gained $50 million.", "The firm drew down $50 million."],
    ["The school signed up 300 students.", "Last fall 300 students joined the school."],
    ["The net loss increased by $4 million.", "Net income decreased by $4 million."],
    ["The dollar rose 2% against the yen.", "The yen fell 2% against the dollar."],
    ["Growth of -2% was reported.", "Output fell 2%."],
  ])("%s passes against %s", (text, source) => {
    expect(check(text, source)).toEqual([]);
  });
});

test.each([
  ["Nine people died in the fire.", "Four people died in the fire.", 1],
  ["The trial enrolled twelve patients.", "The trial enrolled 8 patients.", 1],
  ["One in four adults smokes.", "One in five adults smokes.", 1],
  ["Nine people died in the floods.", "Four people died in the north and five people died in the south.", 0],
  ["Four people died in total.", "Two people died on Monday, and two people died on Tuesday.", 0],
  ["Two members voted to cut rates.", "Seven members voted to hold rates. The other pair wanted less.", 0],
  ["Three people died in the fire.", "At least two people died in the fire.", 0],
  ["There are three reasons for the delay.", "Rain, strikes and a shortage of steel caused the delay.", 0],
])("a small count in words: %s against %s", (text, source, problems) => {
  expect(check(text, source)).toHaveLength(problems);
});
