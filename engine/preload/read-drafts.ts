import { setImmediate } from 'node:timers/promises';
import { sheetCause } from './cause.ts';
import { Cells } from './cells.ts';
import { columnOf, isNotes } from './columns.ts';
import { Draft, type Fault } from './draft.ts';
import type { Table } from './table.ts';
import { checkTimeZone } from './times.ts';

/** A few milliseconds of work, after which a server's buyers get a turn. */
const ROWS_PER_TURN = 25;

function headerFaults({ headers, headerRow: row, rows }: Table): Fault[] {
  const fields = headers.map((header) => columnOf(header)?.field);
  const faults = headers.flatMap((column, at): Fault[] => {
    if (column === '' || isNotes(column)) return [];
    if (!fields[at]) return [{ row, column, ...sheetCause('unknown_column') }];
    const first = fields.indexOf(fields[at]);
    // Different sales of a JSON file may spell one field differently.
    const clashes =
      first < at && rows.some(({ cells }) => cells[first] !== undefined && cells[at] !== undefined);
    return clashes
      ? [{ row, column, ...sheetCause('repeated_column', { header: headers[first] as string }) }]
      : [];
  });
  return fields.includes('id') ? faults : [{ row, column: 'id', ...sheetCause('missing_column') }, ...faults];
}

/** The faults returned are the header's; each draft carries its own. */
export async function readDrafts(
  table: Table,
  timeZone: string | undefined,
  onProgress?: (rowsRead: number, rows: number) => void,
): Promise<{ drafts: Draft[]; faults: Fault[] }> {
  if (timeZone !== undefined) checkTimeZone(timeZone);
  const cells = new Cells(table, timeZone);
  const layout = table.headers.map((header) => ({ header, column: columnOf(header) }));
  const drafts: Draft[] = [];
  for (const row of table.rows) {
    drafts.push(new Draft(row, layout, cells));
    if (drafts.length % ROWS_PER_TURN === 0 || drafts.length === table.rows.length) {
      onProgress?.(drafts.length, table.rows.length);
      await setImmediate();
    }
  }
  return { drafts, faults: headerFaults(table) };
}
