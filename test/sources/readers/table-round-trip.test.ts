import fc from "fast-check";
import { expect, it } from "vitest";
import { readDocument } from "../../../src/sources/readers/read-document.ts";
import { TABLE_WRITERS, type Cell } from "../../support/table-files.ts";

const some = (items: string[], minLength: number, maxLength: number) =>
  fc.shuffledSubarray(items, { minLength, maxLength });
const NAMES = ["Sales", "Net cost", "Staff", "R&D", "Größe", "売上", "Q1", "Price (€)", "Returns, net"];
const LABELS = ["North", "Köln", "Smith, J.", 'The "Ark"', "東京", "A & B", "Route 66", "Ωμέγα"];

const figure = fc
  .tuple(fc.integer({ min: 1, max: 1899 }), fc.constantFrom("#", "-#", "#.5", "#,250", "$#", "(#)", "#%", "#,5 €"))
  .map(([number, shape]) => shape.replace("#", () => String(number)));
const value = fc.oneof({ arbitrary: figure, weight: 5 }, fc.constantFrom("", "–", "n/a"));

const table = fc
  .record({
    corner: fc.constantFrom("Region", ""),
    groups: fc.constantFrom([], ["2024", "2025"], ["Plan", "Actual", "Gap"]),
    names: some(NAMES, 2, 3),
    sections: fc.constantFrom([""], ["Norway", "Sweden"]),
    labels: some(LABELS, 2, 4),
    figures: fc.array(figure, { minLength: 9, maxLength: 9 }),
    values: fc.array(value, { minLength: 72, maxLength: 72 }),
  })
  .map(({ corner, groups, names, sections, labels, figures, values }) => {
    const lowest = groups.length > 0 ? groups.flatMap(() => names) : names;
    const columns = groups.length > 0 ? groups.flatMap((group) => names.map((name) => `${group} ${name}`)) : names;
    const top: Cell[] = [corner, ...groups.map((text) => ({ text, columns: names.length }))];
    const rows: Cell[][] = groups.length > 0 ? [top, ["", ...lowest]] : [[corner, ...lowest]];
    const headingRows = rows.length;
    const lines: string[] = [];
    for (const section of sections) {
      if (section) rows.push([{ text: section, columns: columns.length + 1 }]);
      for (const label of labels) {
        // Every row has one figure at least, in any column.
        const cells = columns.map((_, column) =>
          column === lines.length % columns.length ? figures[lines.length]! : values[lines.length * 9 + column]!,
        );
        rows.push([label, ...cells]);
        const fields = cells.flatMap((cell, column) => (cell ? `${columns[column]}: ${cell}` : []));
        lines.push(
          [corner ? `${corner}: ${label}` : label, ...fields, ...(section ? [`Section: ${section}`] : [])].join("; "),
        );
      }
    }
    return { rows, headingRows, lines, columns: [corner, ...columns].filter(Boolean) };
  });

it.each(Object.entries(TABLE_WRITERS))("reads back any table written as %s", async (name, write) => {
  const readsBack = fc.asyncProperty(table, async ({ rows, headingRows, lines, columns }) => {
    const bytes = Buffer.from(write(rows, headingRows));
    const { parts, tables } = await readDocument({ bytes, url: `file:${name}`, contentType: null });
    const all = parts.flatMap(({ text }) => text.split("\n"));
    expect(tables?.flatMap((each) => each.rows.flatMap(({ start, end }) => all.slice(start, end)))).toEqual(lines);
    expect(tables).toMatchObject([{ columns }]);
  });
  await fc.assert(readsBack, { seed: 14, numRuns: 20 });
});
