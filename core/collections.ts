export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export const byId = <Item extends { id: string }>(items: Item[]): Map<string, Item> =>
  new Map(items.map((item) => [item.id, item]));

export const unique = <Item>(items: Iterable<Item>): Item[] => [...new Set(items)];

export function* chunks<Item>(items: Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** Removes and gives the first items whose sizes add up to `maxSize` at most, or the very first if it is larger. */
export function takeUpTo<Item>(items: Item[], maxSize: number, sizeOf: (item: Item) => number): Item[] {
  let size = 0;
  const over = items.findIndex((item) => (size += sizeOf(item)) > maxSize);
  return items.splice(0, over === -1 ? items.length : Math.max(over, 1));
}
