import type { Block } from "../content.ts";
import { nameCells } from "../tables/name-cells.ts";
import { ancestorOf, scanXml } from "./archive.ts";
import { cellFormat } from "./cell-format.ts";

interface Series {
  name: string;
  /** Both by the number of the point. */
  labels: Map<string | undefined, string>;
  values: Map<string | undefined, string>;
}

/** A chart as the table that it draws: a row for each category and a column for each series. The file keeps those values. */
export function chartBlocks(xml: Uint8Array | undefined): Block[] {
  const all: Series[] = [];
  const empty = (): Series => ({ name: "", labels: new Map(), values: new Map() });
  let series = empty();
  let pattern: string | undefined;
  const titles = { own: "", axes: "" };
  scanXml(xml, {
    t(element) {
      const title = ancestorOf(element, "title");
      if (title) titles[title.parent?.name === "chart" ? "own" : "axes"] += element.text;
    },
    title: ({ parent }) => parent?.name !== "chart" && (titles.axes += " "),
    formatCode: ({ text }) => (pattern = text),
    numCache: () => (pattern = undefined),
    v(element) {
      const within = (...names: string[]): boolean => names.some((name) => ancestorOf(element, name));
      const point = element.parent?.attributes.idx;
      const isNumber = within("numCache", "numLit") && Number.isFinite(Number(element.text));
      const text = isNumber ? cellFormat(pattern, false)(Number(element.text)) : element.text;
      if (!within("ser") || within("errBars", "extLst")) return;
      if (within("tx")) series.name = text;
      else if (within("cat", "xVal")) series.labels.set(point, series.labels.get(point) ?? text);
      else if (within("val", "yVal")) series.values.set(point, text);
    },
    ser() {
      all.push(series);
      series = empty();
    },
  });
  // Series with other categories, as in a scatter chart, make tables of their own.
  const groups = new Map<string, Series[]>();
  for (const each of all) groups.set([...each.labels].join(), [...(groups.get([...each.labels].join()) ?? []), each]);
  return [...groups.values()].flatMap((group) => {
    const points = new Set(group.flatMap(({ values }) => [...values.keys()]));
    const rows = [...points].map((point) => ({
      cells: [group[0]?.labels.get(point) ?? "", ...group.map(({ values }) => values.get(point) ?? "")],
    }));
    const names = { cells: ["", ...group.map(({ name }) => name)], heading: true };
    return nameCells({ title: `${titles.own} ${titles.axes}`, rows: [names, ...rows], headings: "marked" }).blocks;
  });
}
