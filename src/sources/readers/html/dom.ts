import { oneLine, type Block, type Link } from "../content.ts";
import { isFigure, isNoValue, looksLikeHeader, tableText } from "../tables/table.ts";

const ELEMENT_NODE = 1;
const TEXT_NODE = 3;

const BLOCKS = new Set(
  `address article aside blockquote br caption center dd details div dl dt fieldset figcaption figure footer form header
   h1 h2 h3 h4 h5 h6 hr legend li main nav ol p section summary table tbody td tfoot th thead tr ul`.split(/\s+/),
);
/** No real table is wider, and a hostile `colspan` must not fill memory. */
const MAX_COLUMNS = 100;
/** A longer cell holds an article, and its table is the page's layout. */
const MAX_CELL_CHARS = 1500;

export function isElement(node: Node): node is Element {
  return node.nodeType === ELEMENT_NODE;
}

export function isText(node: Node): node is Text {
  return node.nodeType === TEXT_NODE;
}

export function isBlock(tag: string): boolean {
  return BLOCKS.has(tag);
}

interface BlockOptions {
  /** For formats that seldom mark a table's header. */
  firstRowIsHeader?: boolean;
}

export function blocksOf(root: Element, options: BlockOptions = {}): Block[] {
  const blocks: Block[] = [];
  let line = "";
  const endLine = (heading = false): void => {
    const text = oneLine(line);
    if (text) blocks.push({ text, heading });
    line = "";
  };
  const visitChildren = (parent: Node): void => {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (isText(node)) line += node.data;
      else if (isElement(node)) visit(node);
    }
  };
  const visit = (element: Element): void => {
    const name = element.localName;
    const whole =
      name === "pre"
        ? element.textContent.replace(/\r\n?/g, "\n")
        : name === "table"
          ? dataTable(element, options)
          : null;
    if (whole !== null || BLOCKS.has(name)) {
      endLine();
      if (whole === null) visitChildren(element);
      else blocks.push({ text: whole });
      endLine(/^h\d$/.test(name));
    } else {
      // Run together, 10<sup>6</sup> would read as 106, and a year with a note's number as another figure.
      if (name === "sup" && /\d$/.test(line.slice(-1)) && /^[-−]?\d/.test(element.textContent)) line += "^";
      visitChildren(element);
    }
  };
  visitChildren(root);
  endLine();
  return blocks;
}

export function linksOf(root: Element): Link[] {
  return [...root.querySelectorAll("a[href]")].map((anchor) => ({
    url: anchor.getAttribute("href") ?? "",
    label: anchor.textContent,
  }));
}

function lineOf(element: Element): string {
  return oneLine(
    blocksOf(element)
      .map((block) => block.text)
      .join(" "),
  );
}

/** A row a line, or null for a table that only lays out the page. */
function dataTable(table: Element, { firstRowIsHeader }: BlockOptions): string | null {
  if (table.getAttribute("role") === "presentation" || table.querySelector("table")) return null;
  const rows = [...table.querySelectorAll("tr")].filter((row) => row.firstElementChild);
  const grid = gridOf(rows);
  if (grid.every((cells) => cells.length < 2) || grid.flat().some((cell) => cell.length > MAX_CELL_CHARS)) return null;

  const captions = [...table.querySelectorAll("caption")].map(lineOf);
  const isTitle = (index: number): boolean => rows[index]?.children.length === 1;
  let start = 0;
  while (start < rows.length - 1 && isTitle(start)) captions.push(grid[start++]?.[0] ?? "");
  let end = start;
  while (isHeaderRow(rows[end]) && !isTitle(end)) end += 1;
  if (end === rows.length || (end === start && firstRowIsHeader && startsWithHeader(grid.slice(start)))) {
    // "Q1" and "Q2" under a "2025" that spans both.
    const hasGroups = rows[start]?.querySelector("[colspan]") && looksLikeHeader(grid[start + 1] ?? []);
    end = start + (hasGroups && start + 2 < rows.length ? 2 : 1);
  }

  const body = grid.slice(end).map((cells) => (end === start ? labelled(cells) : cells));
  return [...captions, tableText(gridOf(rows.slice(start, end), true), body)].filter(Boolean).join("\n");
}

/** Two columns with no marked header are more often labels beside their values. */
function startsWithHeader([first = [], ...rest]: readonly string[][]): boolean {
  const values = rest.map((cells) => cells[1] ?? "");
  const areAmounts = values.some(isFigure) && values.every((value) => !/\p{L}{4}/u.test(value) || isNoValue(value));
  return looksLikeHeader(first) && (first.length > 2 || areAmounts);
}

function labelled(cells: string[]): string[] {
  const [label, value] = cells;
  return cells.length === 2 && label && value ? [`${label.replace(/:$/, "")}: ${value}`] : cells;
}

function isHeaderRow(row: Element | undefined): boolean {
  if (!row) return false;
  if (row.parentElement?.localName === "thead") return true;
  const cells = [...row.children].filter((cell) => cell.textContent.trim());
  const isBold = (cell: Element): boolean =>
    cell.querySelector("b, strong")?.textContent.trim() === cell.textContent.trim();
  return cells.every((cell) => cell.localName === "th") || (!row.previousElementSibling && cells.every(isBold));
}

/** The cells' text by row and column. A cell that spans rows is repeated in each, as is a header over several columns. */
function gridOf(rows: readonly Element[], areHeaders = false): string[][] {
  const grid = rows.map((): (string | undefined)[] => []);
  for (const [top, row] of rows.entries()) {
    const repeats = row.children.length > 1 && (areHeaders || isHeaderRow(row));
    let left = 0;
    for (const cell of row.children) {
      while (grid[top]?.[left] !== undefined) left += 1;
      const text = lineOf(cell);
      const span = (name: string): number => Math.max(1, Number.parseInt(cell.getAttribute(name) ?? "") || 1);
      const right = Math.max(left + 1, Math.min(left + span("colspan"), MAX_COLUMNS));
      for (const cells of grid.slice(top, top + span("rowspan"))) {
        for (let column = left; column < right; column++) cells[column] = column === left || repeats ? text : "";
      }
      left = right;
    }
  }
  return grid.map((cells) => Array.from(cells, (cell) => cell ?? ""));
}
