import { hash } from 'node:crypto';
import type { PreloadOptions, PreloadReport, Reading } from '../../core/api/preload.ts';
import type { SaleInput } from '../../core/api/sales.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Engine } from '../engine.ts';
import { type SaleOutcome, saveSales } from '../sales/sales.ts';
import { refusalCause, sheetCause, Unreadable, unreadable } from './cause.ts';
import type { Draft, Fault } from './draft.ts';
import { readApart } from './read-apart.ts';

export const MAX_FILE_BYTES = 10 * 2 ** 20;

type SalesFile = { name: string; bytes: Buffer };

type Options = PreloadOptions & {
  /** Called as rows are read. Saving follows the last of them. */
  onProgress?: (rowsRead: number, rows: number) => void;
};

type Read = { drafts: Draft[]; faults: Fault[]; reading: Reading | null };

async function read(
  file: SalesFile,
  { encoding, timeZone, map, set, ignoreUnknown, onProgress }: Options,
): Promise<Read> {
  try {
    if (file.bytes.length > MAX_FILE_BYTES) throw unreadable('file_too_large', { maxBytes: MAX_FILE_BYTES });
    const [sheet, { readDrafts }] = await Promise.all([
      readApart({ ...file, encoding: encoding || undefined, map, set, ignoreUnknown }),
      // Brings in the time zone library, which nothing else in a server needs.
      import('./read-drafts.ts'),
    ]);
    const drafts = await readDrafts(sheet, timeZone || undefined, onProgress);
    return { drafts, faults: sheet.faults, reading: sheet.reading };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { drafts: [], faults: [{ row: null, column: null, ...error.cause }], reading: null };
  }
}

/** The first draft of each id. A later one is at fault. */
function firstById(drafts: Draft[]): [string, Draft][] {
  const firsts = new Map<string, Draft>();
  for (const draft of drafts) {
    if (draft.id === undefined) continue;
    const first = firsts.get(draft.id);
    if (first) draft.fault('id', sheetCause('repeated_id', { value: draft.id, firstRow: first.row }));
    else firsts.set(draft.id, draft);
  }
  return [...firsts];
}

/** Creates or updates the sales of a CSV, xlsx or JSON file: all of them, or none if it has any fault. */
export async function preload(
  engine: Engine,
  operatorName: string,
  file: SalesFile,
  options: Options,
): Promise<PreloadReport> {
  const { drafts, faults: fileFaults, reading } = await read(file, options);
  const allFaults = (): Fault[] => [...fileFaults, ...drafts.flatMap((draft) => draft.faults)];
  const named = firstById(drafts);

  // A file with faults still goes to the ledger as a dry run, so that its conflicts are listed with them.
  const dryRun = options.dryRun || allFaults().length > 0;
  const faulty = new Refusal('invalid');
  const edits = named.map(([id, draft]) => ({
    id,
    apply: (stored: SaleInput | undefined): SaleInput | Refusal => draft.over(stored) ?? faulty,
  }));
  let fingerprint = '';
  const isOutdated = (): boolean => options.expect !== undefined && options.expect !== fingerprint;
  function confirm(planned: (SaleOutcome | Refusal)[]): boolean {
    fingerprint = hash('sha256', JSON.stringify([edits.map(({ id }) => id), planned])).slice(0, 16);
    return !dryRun && !isOutdated();
  }
  const outcomes = edits.length > 0 ? await saveSales(engine, operatorName, edits, confirm) : [];

  const sales = named.flatMap(([id, draft], index) => {
    const outcome = outcomes[index] ?? faulty;
    if (!(outcome instanceof Refusal)) return [{ row: draft.row, id, currency: draft.currency, ...outcome }];
    for (const fault of outcome.faults) draft.fault(fault.field, refusalCause(fault));
    return [];
  });
  const faults = allFaults();
  const outdated = faults.length === 0 && isOutdated();
  const applied = !dryRun && !outdated && faults.length === 0;
  return { applied, fingerprint, outdated, reading, sales, faults };
}
