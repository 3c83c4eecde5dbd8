// A report made short enough to read: one cause in a thousand rows is one line.
import type { PreloadReport } from './api/preload.ts';
import { groupBy, unique } from './collections.ts';

type Fault = PreloadReport['faults'][number];

export type FaultGroup = Fault & { rows: number[]; columns: string[] };

export function groupFaults(faults: Fault[]): FaultGroup[] {
  const groups = groupBy(faults, ({ code, column, detail }) =>
    code === 'unknown_column' ? code : JSON.stringify([column, detail]),
  );
  return [...groups.values()].map((group) => ({
    ...(group[0] as Fault),
    rows: unique(group.flatMap(({ row }) => row ?? [])),
    columns: unique(group.flatMap(({ column }) => column ?? [])),
  }));
}

/** Ascending rows as `2-5, 9`. */
export function rowRanges(rows: number[]): string {
  const runs = groupBy(rows.entries(), ([at, row]) => row - at);
  return [...runs.values()].map((run) => unique([run[0]?.[1], run.at(-1)?.[1]]).join('-')).join(', ');
}
