import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { progress } from '@clack/prompts';
import type { PreloadReport } from '../core/api/preload.ts';
import { english } from '../core/english.ts';
import { wordsFor } from '../core/fault.ts';

import { MAX_FILE_BYTES, preload as preloadFile } from '../engine/preload/preload.ts';
import type { Fault } from '../core/fault.ts';
import { Failure } from './failure.ts';
import { operatorName, withEngine } from './with-engine.ts';

type Options = { dryRun?: boolean; expect?: string; timeZone?: string; encoding?: string };

async function bytesOf(path: string): Promise<Buffer> {
  const cannotRead = (error: Error): never => {
    throw new Failure(`Cannot read ${path}: ${error.message}`);
  };
  const { size } = await stat(path).catch(cannotRead);
  if (size > MAX_FILE_BYTES)
    throw new Failure(`${path} is larger than ${MAX_FILE_BYTES / 2 ** 20} MB. Split it up.`);
  return readFile(path).catch(cannotRead);
}

async function load(path: string, { dryRun = false, ...options }: Options): Promise<PreloadReport> {
  const file = { name: basename(path), bytes: await bytesOf(path) };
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

function describeFault({ row, column, detail }: PreloadReport['faults'][number]): string {
  const place = [row !== null && `row ${row}`, column !== null && `column ${column}`]
    .filter(Boolean)
    .join(', ');
  // A cell's control characters must not reach the terminal.
  return `  ${place && `${place}: `}${detail}`.replace(/\p{Cc}/gu, ' ');
}

function describeSale({ action, id, fields, warnings }: PreloadReport['sales'][number]): string {
  const changes = Object.entries(action === 'update' ? fields : {}).map(
    ([field, { from, to }]) => `${field} ${JSON.stringify(from ?? null)} -> ${JSON.stringify(to ?? null)}`,
  );
  const notes = warnings.map(
    (warning) => `\n  warning: ${warning.field} ${wordsFor(english, warning as Fault)}`,
  );
  return `${action.padEnd(9)}  ${id}  ${changes.join(', ')}`.trimEnd() + notes.join('');
}

function summary({ applied, sales }: PreloadReport): string {
  const [created, changed, unchanged] = ['create', 'update', 'unchanged'].map(
    (action) => sales.filter((sale) => sale.action === action).length,
  );
  return applied
    ? `${created} created, ${changed} changed, ${unchanged} unchanged.`
    : `Dry run: ${created} to create, ${changed} to change, ${unchanged} unchanged. Nothing was written.`;
}

export async function preload(path: string, options: Options): Promise<void> {
  const report = await load(path, options);
  if (report.faults.length > 0) {
    const count = `${report.faults.length} ${report.faults.length === 1 ? 'fault' : 'faults'}`;
    throw new Failure(
      [`${path} has ${count}:`, ...report.faults.map(describeFault), 'Nothing was written.'].join('\n'),
    );
  }
  console.log([...report.sales.map(describeSale), summary(report)].join('\n'));
  const again = `To apply just these changes, add --expect ${report.fingerprint}`;
  if (report.outdated)
    throw new Failure(`The file would now change something else than it did in the dry run.\n${again}`);
  if (!report.applied) console.error(again);
}
