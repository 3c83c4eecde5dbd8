import { setImmediate } from 'node:timers/promises';
import { Cells } from './cells.ts';
import { Draft } from './draft.ts';
import type { Sheet } from './sheet.ts';
import { checkTimeZone } from './times.ts';

/** A few milliseconds of work, after which a server's buyers get a turn. */
const ROWS_PER_TURN = 25;

export async function readDrafts(
  sheet: Sheet,
  timeZone: string | undefined,
  onProgress?: (rowsRead: number, rows: number) => void,
): Promise<Draft[]> {
  if (timeZone !== undefined) checkTimeZone(timeZone);
  const cells = new Cells(sheet, timeZone);
  const drafts: Draft[] = [];
  for (const row of sheet.rows) {
    drafts.push(new Draft(row, sheet.columns, cells));
    if (drafts.length % ROWS_PER_TURN === 0 || drafts.length === sheet.rows.length) {
      onProgress?.(drafts.length, sheet.rows.length);
      await setImmediate();
    }
  }
  return drafts;
}
