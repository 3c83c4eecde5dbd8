import type { Change } from './api/operations.ts';

/** The fields whose values differ, for the history and for a preview. Null and left out are the same. */
export function changedFields(before: object | undefined, after: object): Change['fields'] {
  const old = new Map(Object.entries(before ?? {}));
  return Object.fromEntries(
    Object.entries(after)
      .map(([name, to]) => [name, { from: old.get(name) ?? null, to: to ?? null }] as const)
      .filter(([, { from, to }]) => from !== to && JSON.stringify(from) !== JSON.stringify(to)),
  );
}
