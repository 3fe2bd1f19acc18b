export interface Row {
  measure: string;
  value: string;
}

/** No row when there is nothing to count. */
export function rate<T>(measure: string, items: readonly T[], passes: (item: T) => boolean): Row[] {
  if (items.length === 0) return [];
  const count = items.filter(passes).length;
  return [{ measure, value: `${((100 * count) / items.length).toFixed(1)}% (${count}/${items.length})` }];
}
