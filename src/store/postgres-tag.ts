import { CompiledQuery, sql, type RawBuilder } from "kysely";
import type { Db } from "./database.ts";

type Row = Record<string, unknown>;

/** SQL that is run when it is awaited, and is otherwise a part of other SQL. */
class Fragment {
  readonly builder: RawBuilder<Row>;
  private readonly db: Db;

  constructor(db: Db, strings: TemplateStringsArray, values: unknown[]) {
    this.db = db;
    this.builder = sql(strings, ...values.map((value) => (value instanceof Fragment ? value.builder : value)));
  }

  // oxlint-disable-next-line unicorn/no-thenable
  then(resolve: (rows: Row[]) => void, reject: (error: unknown) => void): void {
    this.builder.execute(this.db).then(({ rows }) => resolve(rows.map(withCamelCaseKeys)), reject);
  }
}

/**
 * The part of postgres.js's interface that openworkflow uses, over Footnote's own connections. postgres.js itself
 * throws where nothing can catch it when a connection breaks, and would need its own reading of the address.
 */
export function postgresTag(db: Db): object {
  const tag = (first: TemplateStringsArray | string, ...values: unknown[]): unknown =>
    typeof first === "string" ? sql.id(first) : new Fragment(db, first, values);
  return Object.assign(tag, {
    json: (value: unknown) => sql`${value === null ? null : JSON.stringify(value)}::jsonb`,
    unsafe: async (text: string, parameters: unknown[] = []) =>
      (await db.executeQuery(CompiledQuery.raw(text, parameters))).rows,
    end: () => db.destroy(),
  });
}

function withCamelCaseKeys(row: Row): Row {
  return Object.fromEntries(
    Object.entries(row).map(([key, value]) => [key.replace(/_(.)/g, (_, next: string) => next.toUpperCase()), value]),
  );
}
