import { ancestorOf, scanXml, type Archive, type XmlElement } from "./archive.ts";

/** How one level of a list is numbered. In `pattern`, `%1` stands for the count of the first level. */
interface Level {
  start?: string;
  numFmt?: string;
  pattern?: string;
  /** Legal numbering shows every level in digits: "1.01" under "Article I". */
  isLegal?: boolean;
  /** Set to 0 for a level that counts on through the levels above it. */
  restart?: string;
  style?: string;
}

/** Several lists may share a definition, and then count on from each other unless they override a start. */
interface List {
  definition?: string;
  levels: Level[];
  starts: Map<number, number>;
}

interface Style {
  list?: string;
  level?: string;
  basedOn?: string;
}

const LEVELS = 9;
const MAX_STYLE_DEPTH = 20;
const PROPERTIES = /<w:pPr>.*?<\/w:pPr>/gs;
const ROMAN = Object.entries({
  M: 1000,
  CM: 900,
  D: 500,
  CD: 400,
  C: 100,
  XC: 90,
  L: 50,
  XL: 40,
  X: 10,
  IX: 9,
  V: 5,
  IV: 4,
  I: 1,
});
/** Beyond this, letters and Roman numerals grow with the count. */
const MAX_SPELLED = 4000;

/** Writes each paragraph's automatic number before its text. Word stores only the list and the level, and counts as it draws. */
export function withNumbers(xml: string, archive: Archive): string {
  const styles = stylesOf(archive);
  const { lists, definitions } = listsOf(archive, styles);
  const counts = new Map<string | undefined, (number | undefined)[]>();
  return xml.replace(PROPERTIES, (properties) => {
    const value = (name: string): string | undefined => new RegExp(`<w:${name} w:val="([^"]*)"`).exec(properties)?.[1];
    const inherited = inheritedFrom(styles, value("pStyle"));
    const list = lists.get(value("numId") ?? inherited.list);
    if (!list || /<w:(del|moveFrom) /.test(properties)) return properties;
    const levels = Array.from({ length: LEVELS }, (_, at) => ({
      ...definitions.get(list.definition)?.[at],
      ...list.levels[at],
    }));
    const styled = levels.findIndex(({ style }) => style !== undefined && style === value("pStyle"));
    const depth = Number(value("ilvl") ?? inherited.level ?? Math.max(0, styled));
    const level = levels[depth];
    if (!level) return properties;

    const count = counts.get(list.definition) ?? [];
    counts.set(list.definition, count);
    for (const [at, { start = "0", restart }] of levels.entries()) {
      if (at > depth) count[at] = restart === "0" ? count[at] : undefined;
      else if (list.starts.has(at)) count[at] = list.starts.get(at);
      else count[at] = count[at] === undefined ? Number(start) : count[at] + Number(at === depth);
      if (at <= depth) list.starts.delete(at);
    }
    if (level.numFmt === "bullet" || !level.pattern) return properties;
    const number = level.pattern.replace(/%([1-9])/g, (_, digit: string) => {
      const { numFmt } = levels[Number(digit) - 1] ?? {};
      return spell(count[Number(digit) - 1] ?? 0, level.isLegal && numFmt !== "decimalZero" ? "decimal" : numFmt);
    });
    return `${properties}<w:r><w:t>${number.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</w:t><w:tab/></w:r>`;
  });
}

function spell(count: number, format = "decimal"): string {
  if (format === "none") return "";
  if (format === "decimalZero") return String(count).padStart(2, "0");
  if (!/^(lower|upper)(Letter|Roman)$/.test(format) || !(count >= 1 && count < MAX_SPELLED)) return String(count);
  // After z comes aa, then bb.
  const upper = format.endsWith("Roman")
    ? roman(count)
    : String.fromCharCode(65 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
  return format.startsWith("lower") ? upper.toLowerCase() : upper;
}

function roman(count: number): string {
  const [letters, value] = ROMAN.find(([, each]) => each <= count) ?? [];
  return letters && value ? letters + roman(count - value) : "";
}

function stylesOf(archive: Archive): Map<string | undefined, Style> {
  const styles = new Map<string | undefined, Style>();
  const note = (key: keyof Style) => (element: XmlElement) => {
    const id = ancestorOf(element, "style")?.attributes["w:styleId"];
    if (id) styles.set(id, { ...styles.get(id), [key]: element.attributes["w:val"] });
  };
  scanXml(archive.get("word/styles.xml"), { numId: note("list"), ilvl: note("level"), basedOn: note("basedOn") });
  return styles;
}

function inheritedFrom(styles: ReadonlyMap<string | undefined, Style>, id: string | undefined, depth = 0): Style {
  const style = styles.get(id);
  return style && depth < MAX_STYLE_DEPTH ? { ...inheritedFrom(styles, style.basedOn, depth + 1), ...style } : {};
}

function listsOf(
  archive: Archive,
  styles: ReadonlyMap<string | undefined, Style>,
): { lists: Map<string | undefined, List>; definitions: Map<string | undefined, Level[]> } {
  const lists = new Map<string | undefined, List>();
  const definitions = new Map<string | undefined, Level[]>();
  const links = new Map<string | undefined, string | undefined>();
  let list: List = { levels: [], starts: new Map() };
  const depthOf = (element: XmlElement): number => Math.min(LEVELS, Number(element.parent?.attributes["w:ilvl"]) || 0);
  const note = (key: keyof Level) => (element: XmlElement) => {
    const value = key === "isLegal" ? true : element.attributes["w:val"];
    list.levels[depthOf(element)] = { ...list.levels[depthOf(element)], [key]: value };
  };
  scanXml(archive.get("word/numbering.xml"), {
    start: note("start"),
    numFmt: (element) => element.parent?.name === "lvl" && note("numFmt")(element),
    lvlText: note("pattern"),
    isLgl: note("isLegal"),
    lvlRestart: note("restart"),
    pStyle: note("style"),
    startOverride: (element) => list.starts.set(depthOf(element), Number(element.attributes["w:val"])),
    abstractNumId: ({ attributes }) => (list.definition = attributes["w:val"]),
    numStyleLink: ({ attributes, parent }) => links.set(parent?.attributes["w:abstractNumId"], attributes["w:val"]),
    abstractNum({ attributes }) {
      definitions.set(attributes["w:abstractNumId"], list.levels);
      list = { levels: [], starts: new Map() };
    },
    num({ attributes }) {
      lists.set(attributes["w:numId"], list);
      list = { levels: [], starts: new Map() };
    },
  });
  // A definition may only name a list style, whose list has the levels.
  for (const each of lists.values()) {
    each.definition = lists.get(styles.get(links.get(each.definition))?.list)?.definition ?? each.definition;
  }
  return { lists, definitions };
}
