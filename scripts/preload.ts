import { basename } from 'node:path';
import { progress } from '@clack/prompts';
import type { PreloadOptions, PreloadReport } from '../core/api/preload.ts';
import { MAX_FILE_BYTES, preload as preloadFile } from '../engine/preload/preload.ts';
import { Failure } from './failure.ts';
import { describeFaults, describeReading, describeSale, printable, summary } from './preload-report.ts';
import { bytesOf } from './read-file.ts';
import { operatorName, withEngine } from './with-engine.ts';

type Options = Partial<PreloadOptions>;

async function load(path: string, { dryRun = false, ...options }: Options): Promise<PreloadReport> {
  const file = { name: basename(path), bytes: await bytesOf(path, MAX_FILE_BYTES) };
  const bar = process.stderr.isTTY ? progress({ max: 100, output: process.stderr }) : undefined;
  let shown = 0;
  function onProgress(rowsRead: number, rows: number): void {
    // The last third of the bar is the ledger's part.
    const reached = Math.round((rowsRead / rows) * 67);
    const saving = dryRun ? 'Comparing with what is stored' : 'Saving';
    bar?.advance(reached - shown, rowsRead < rows ? `Checking row ${rowsRead} of ${rows}` : saving);
    shown = reached;
  }
  bar?.start(`Reading ${file.name}`);
  try {
    return await withEngine((engine) =>
      preloadFile(engine, operatorName(), file, { ...options, dryRun, onProgress }),
    );
  } finally {
    bar?.clear();
  }
}

export async function preload(path: string, options: Options): Promise<void> {
  const report = await load(path, options);
  if (report.faults.length > 0) throw new Failure(describeFaults(path, report).map(printable).join('\n'));
  const lines = [
    ...report.sales.flatMap((sale) => describeSale(sale, !report.applied, options.timeZone || undefined)),
    ...(report.reading ? describeReading(report.reading) : []),
    summary(report),
  ];
  console.log(lines.map(printable).join('\n'));
  const again = `To apply just these changes, add --expect ${report.fingerprint}`;
  if (report.outdated)
    throw new Failure(`The file would now change something else than it did in the dry run.\n${again}`);
  if (!report.applied) console.error(again);
}
