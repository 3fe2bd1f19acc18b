import { isFigure } from "./cells.ts";
import type { Field } from "./columns.ts";

const IN_DOUBT = "(columns uncertain)";
const NO_HEADING = "(no heading)";
/** A bullet, a tick box, or the number of a note or an item: pages set lists as tables of two columns. */
const MARKER = /^([^\p{L}\p{N}]{1,3}|\(?\w{1,3}\)|\d{1,3}\.)$/u;

export function namedText(fields: readonly Field[]): string {
  const texts = fields.map(({ name, value }, index) => {
    if (name) return name === value && !isFigure(value) ? value : `${name}: ${value}`;
    // Bare, it would read as a second value of the column before it.
    return isFigure(value) && fields.slice(0, index).some((field) => field.name) ? `${NO_HEADING}: ${value}` : value;
  });
  return texts.join("; ");
}

/** Two cells are a label and its value. Among more, an empty cell keeps its place, so that no value moves left. */
export function plainText(fields: readonly Field[], used: readonly number[] = []): string {
  const [label, value] = fields;
  if (label && value && fields.length === 2 && MARKER.test(label.value)) return `${label.value} ${value.value}`;
  if (label && value && fields.length === 2 && used.length <= 2 && !isFigure(label.value)) {
    return `${label.value.replace(/:$/, "")}: ${value.value}`;
  }
  const texts = fields.map((field, index) => {
    const from = fields[index - 1]?.column ?? field.column;
    const skipped = used.filter((column) => column > from && column < field.column).length;
    return "; ".repeat(skipped) + field.value;
  });
  return texts.join("; ");
}

export function doubtfulText(fields: readonly Field[]): string {
  const text = fields.map(({ value }) => value).join(" | ");
  return fields.length > 1 ? `${text} ${IN_DOUBT}` : text;
}
