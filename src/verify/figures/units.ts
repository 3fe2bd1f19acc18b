import { lexicon } from "../text/tokens.ts";

/** Units of one `measure` convert by their sizes. Each currency is a measure of its own. */
export interface Unit {
  measure: string;
  size: number;
  /** Where a scale does not start with the others of its measure: 32 for Fahrenheit. */
  zero?: number;
  money: boolean;
}

type Entry = readonly [Unit, string];

const unit = (measure: string, size: number, spellings: string): Entry => [{ measure, size, money: false }, spellings];
const money = (measure: string, spellings: string, size = 1): Entry => [{ measure, size, money: true }, spellings];

const DOLLAR = "$|dollar|dollars|dólares|dólar|dollari|đô la|đô-la|đô|ドル|달러|долларов|доллара|долл|دولار|डॉलर";
const DEGREES = "°|degree|degrees|grad|độ|degrés|grados|度";
const YEAR_DAYS = 365.25;

const CURRENCIES: Entry[] = [
  money("USD", `${DOLLAR}|us$|u.s.$|usd|us dollars|u.s. dollars|us-dollar|đô la mỹ|美元|米ドル`),
  money("CAD", `${DOLLAR}|c$|ca$|cad|canadian dollars`),
  money("AUD", `${DOLLAR}|a$|au$|aud|australian dollars`),
  money("SGD", `${DOLLAR}|s$|sgd|singapore dollars`),
  money("HKD", `${DOLLAR}|hk$|hkd|hong kong dollars|港元`),
  money("NZD", `${DOLLAR}|nz$|nzd|new zealand dollars`),
  money("USD", "cent|cents|¢", 0.01),
  money("EUR", "cent|cents", 0.01),
  money("EUR", "€|eur|euro|euros|欧元|ユーロ|유로|евро|يورو|यूरो"),
  money("GBP", "£|gbp|pound|pounds|pounds sterling|pfund|bảng|livres|libras|英镑|ポンド|фунтов"),
  money("JPY", "¥|jpy|yen|yên|円|日元|иен"),
  money("CNY", "¥|cny|rmb|yuan|renminbi|nhân dân tệ|元|人民币|人民元|юаней"),
  money("INR", "₹|inr|rs|rs.|rupee|rupees|rupien|रुपये|रुपए"),
  money("VND", "₫|vnd|vnđ|đồng|dong"),
  money("KRW", "₩|krw|won|원"),
  money("CHF", "chf|francs|swiss francs|franken"),
  money("RUB", "₽|roubles|rubles|rubel|руб|рублей"),
  money("BRL", "r$|brl|reais"),
  money("TWD", `${DOLLAR}|nt$|twd|taiwan dollars`),
  money("MXN", "mx$|mxn|peso|pesos|mexican pesos"),
  money("PHP", "₱|peso|pesos|philippine pesos"),
  money("SEK", "sek|kr|kronor|swedish kronor|crowns|swedish crowns|kronen"),
  money("NOK", "nok|kr|kroner|norwegian kroner|crowns|norwegian crowns|kronen"),
  money("DKK", "dkk|kr|kroner|danish kroner|crowns|danish crowns|kronen"),
  money("PLN", "pln|zł|zloty|zlotys|złoty|złotych"),
  money("TRY", "₺|tl|lira|turkish lira"),
  money("ILS", "₪|ils|nis|shekels"),
  money("NGN", "₦|ngn|naira"),
  money("THB", "฿|thb|baht|บาท"),
  money("IDR", "rp|idr|rupiah"),
  money("AED", "aed|dirhams"),
  money("EUR", "teur|t€|keur|k€", 1e3),
  money("EUR", "meur|m€", 1e6),
];

const PERCENT = unit(
  "percent",
  1,
  "%|٪|percent|percentage|per cent|pct|prozent|pour cent|por ciento|por cento|per cento|procent|persen|phần trăm|パーセント|퍼센트|процентов|процента|प्रतिशत|في المائة|بالمئة",
);

const YEARS = unit(
  "time",
  YEAR_DAYS,
  "year|years|yr|yrs|jahr|jahre|jahren|năm|tuổi|ans|años|anos|anni|年|岁|歳|лет|года",
);

const MEASURES: Entry[] = [
  money("GBP", "pence|p", 0.01),
  PERCENT,
  unit("points", 1, "percentage point|percentage points|percentage-point|pp|ppt|% points|prozentpunkt|prozentpunkte"),
  unit("points", 1, "prozentpunkten|điểm phần trăm|điểm %|points de pourcentage|puntos porcentuales|个百分点"),
  unit("points", 0.01, "basis point|basis points|basis-point|bps|bp|basispunkte|điểm cơ bản|个基点"),
  unit("time", 1 / 86_400_000, "ms|millisecond|milliseconds|millisekunden"),
  unit("time", 1 / 86_400, "second|seconds|sec|secs|sekunden|giây|secondes|segundos|秒"),
  unit("time", 1 / 1440, "minute|minutes|min|mins|minuten|phút|minutos|分钟|минут"),
  unit("time", 1 / 24, "hour|hours|h|hr|hrs|stunde|stunden|giờ|heures|horas|小时|時間|часов"),
  unit("time", 1, "day|days|tag|tage|tagen|ngày|jours|días|dias|天|日間|дней"),
  unit("time", 7, "week|weeks|woche|wochen|tuần|semaines|semanas|недель"),
  unit("time", YEAR_DAYS / 12, "month|months|monat|monate|monaten|tháng|mois|meses|个月|か月|ヶ月|месяцев"),
  YEARS,
  unit("time", YEAR_DAYS * 10, "decade|decades|jahrzehnte"),
  unit("time", YEAR_DAYS * 100, "century"),
  unit("length", 1e-9, "nm|nanometre|nanometres|nanometer|nanometers"),
  unit("length", 0.001, "mm|millimetre|millimetres|millimeter|millimeters"),
  unit("length", 0.01, "cm|centimetre|centimetres|centimeter|centimeters|zentimeter"),
  unit("length", 1, "m|metre|metres|meter|meters|metern|mét|mètres|metros|米|メートル|метров"),
  unit("length", 1000, "km|kilometre|kilometres|kilometer|kilometers|kilometern|kilomètres|kilómetros|公里|千米|км"),
  unit("length", 0.0254, "inch|inches|zoll"),
  unit("length", 0.3048, "ft|foot|feet|fuß"),
  unit("length", 0.9144, "yard|yards|yd|yds"),
  unit("length", 1609.344, "mi|mile|miles|meilen|dặm|millas|英里"),
  unit("speed", 1, "km/h|kph|kmh|kilometres per hour|kilometers per hour|kilometres an hour|stundenkilometer"),
  unit("speed", 1.609344, "mph|miles per hour|miles an hour"),
  unit("area", 1, "m²|sq m|square metres|square meters|quadratmeter|mét vuông|平方米"),
  unit("area", 1e6, "km²|sq km|square kilometres|square kilometers|quadratkilometer|平方公里"),
  unit("area", 0.092903, "sq ft|sq. ft|square feet|square foot|square-foot"),
  unit("area", 2_589_988, "sq mi|square mile|square miles"),
  unit("area", 1e4, "hectare|hectares|hektar|ha"),
  unit("area", 4046.856, "acre|acres"),
  unit("mass", 1e-9, "mcg|µg|microgram|micrograms"),
  unit("mass", 1e-6, "mg|milligram|milligrams"),
  unit("mass", 0.001, "g|gram|grams|gramm"),
  unit("mass", 1, "kg|kilo|kilos|kilogram|kilograms|kilogramm|公斤|千克|кг"),
  unit("mass", 1000, "t|mt|ton|tons|tonne|tonnes|metric tons|metric tonnes|tonnen|tấn|toneladas|吨|トン|тонн"),
  unit("mass", 1e9, "mt|megatonnes|megatons"),
  unit("mass", 1e12, "gt|gigatonnes|gigatons"),
  unit("mass", 0.453592, "lb|lbs|pound|pounds|pfund"),
  unit("mass", 0.0283495, "oz|ounce|ounces"),
  unit("volume", 0.001, "ml|millilitres|milliliters"),
  unit("volume", 1, "l|litre|litres|liter|liters|lít"),
  unit("volume", 1000, "m³|cubic metre|cubic metres|cubic meter|cubic meters|kubikmeter|mètres cubes|metros cúbicos"),
  unit("volume", 1e12, "bcm"),
  unit("share", 1, "ppm|parts per million"),
  unit("share", 0.001, "ppb|parts per billion"),
  unit("volume", 3.78541, "gallon|gallons"),
  unit("volume", 158.987, "barrel|barrels|bbl"),
  unit("temperature", 1, `${DEGREES}|c|°c|℃|celsius|degrees c|degrees celsius|grad celsius|độ c`),
  [
    { measure: "temperature", size: 5 / 9, zero: 32, money: false },
    `${DEGREES}|f|°f|℉|fahrenheit|degrees f|degrees fahrenheit|grad fahrenheit|độ f`,
  ],
  ...["kilo", "mega", "giga", "tera"].flatMap((prefix, index) => {
    const size = 1000 ** index;
    const [letter, watt] = [prefix.charAt(0), `${prefix}watt`];
    return [
      unit("power", size, `${letter}w|${watt}|${watt}s`),
      unit("energy", size, `${letter}wh|${watt}-hour|${watt}-hours|${watt} hours|${watt}stunden`),
      unit("data", size, `${letter}b|${prefix}byte|${prefix}bytes`),
    ];
  }),
];

export const PERCENT_UNIT = PERCENT[0];
export const YEAR_UNIT = YEARS[0];

export const unitAfter = lexicon([...CURRENCIES, ...MEASURES]);

/** Symbols and codes stand before an amount; "dollars" and "won" do not. */
export const unitBefore = lexicon<Unit>([
  ...CURRENCIES.map(([currency, spellings]): Entry => {
    const short = spellings.split("|").filter((spelling) => /\p{Sc}|^(?!won)[a-z.]{2,3}$/u.test(spelling));
    return [currency, short.join("|")];
  }),
  [PERCENT_UNIT, "百分之|yüzde"],
]);

/** How a figure says that it was rounded. */
export type Hedge = "about" | "over" | "under";

export const hedgeBefore = lexicon<Hedge>([
  ["about", "about|around|approximately|approx.|roughly|some|circa|ca.|estimated|close to|~|≈|rund|etwa|ungefähr"],
  ["about", "khoảng|xấp xỉ|environ|alrededor de|unos|cerca de|aproximadamente|约|約|약|около|लगभग|حوالي|نحو"],
  [
    "over",
    "over|more than|above|at least|exceed|exceeding|exceeded|exceeds|upwards of|greater than|no less than|no fewer than",
  ],
  ["over", ">|≥|über|mehr als|mindestens|gut|hơn|trên|ít nhất|plus de|más de|mais de|oltre|超过|более|свыше|أكثر من"],
  ["under", "under|less than|fewer than|below|nearly|almost|up to|at most|no more than|not more than|<|≤|fast|knapp"],
  ["under", "unter|weniger als|bis zu|gần|dưới|près de|presque|moins de|casi|menos de|quase|quasi|近|почти|менее"],
]);

export const hedgeAfter = lexicon<Hedge>([
  ["about", "or so|左右|前後"],
  ["over", "+|-plus|or more|以上|多|余|超"],
]);
