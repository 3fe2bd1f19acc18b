/** Prints rows as a Markdown table that also lines up in a terminal. The first row is the heading. */
export function printTable(rows: readonly (readonly (string | number)[])[]): void {
  const [heading, ...body] = rows.map((row) => row.map(String));
  const widths = heading.map((_, column) => Math.max(3, ...[heading, ...body].map((row) => row[column].length)));
  const lines = [heading, widths.map((width) => "-".repeat(width)), ...body];
  console.log(
    `${lines.map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`).join("\n")}\n`,
  );
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;
