/** Each field of a JSON value as a path, such as `report.json claims[].text`. */
export function fieldsIn(label: string, value: unknown, path = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsIn(label, item, `${path}[]`));
  if (value === null || typeof value !== "object") return [];
  return Object.entries(value).flatMap(([name, field]) => {
    const at = path ? `${path}.${name}` : name;
    return [`${label} ${at}`, ...fieldsIn(label, field, at)];
  });
}

/** Each field of a JSON Schema as a path, with each type and each fixed value that it may have. */
export function fieldsInSchema(label: string, schema: any, path = ""): string[] {
  const within = (part: any, at: string) => fieldsInSchema(label, part, at);
  const values = schema.enum ?? ("const" in schema ? [schema.const] : []);
  return [
    ...(path ? [schema.type ?? []].flat().map((type) => `${label} ${path}: ${type}`) : []),
    ...values.map((value: unknown) => `${label} ${path} = ${JSON.stringify(value)}`),
    ...(schema.anyOf ?? schema.oneOf ?? []).flatMap((choice: any) => within(choice, path)),
    ...(schema.items ? within(schema.items, `${path}[]`) : []),
    ...Object.entries(schema.properties ?? {}).flatMap(([name, field]) =>
      within(field, path ? `${path}.${name}` : name),
    ),
  ];
}

export const jsonLines = (text: string): unknown[] =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
