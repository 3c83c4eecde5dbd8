import { fork } from 'node:child_process';
import { extname } from 'node:path';
import { type Cause, sheetCause, Unreadable } from './cause.ts';
import type { Upload } from './read-sheet.ts';
import type { Sheet } from './sheet.ts';

export type Reply = { sheet: Sheet } | { unreadable: Cause } | { bug: unknown };

// Several times what the largest file allowed needs.
const HEAP_MB = 512;
const DEADLINE_MS = 30_000;

/**
 * Reads a file in a process of its own. A server that is selling then never loads the parsers, never waits
 * for them, and outlives a small workbook that fills all memory, as one with a cell at XFD1048576 does.
 */
export async function readApart(upload: Upload): Promise<Sheet> {
  const reader = fork(new URL(`reader-process${extname(import.meta.url)}`, import.meta.url), {
    execArgv: [...process.execArgv, `--max-old-space-size=${HEAP_MB}`],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    timeout: DEADLINE_MS,
  });
  const reply = await new Promise<Reply>((resolve, reject) => {
    reader.on('message', resolve).on('error', reject);
    reader.on('exit', (code, signal) => {
      if (signal) resolve({ unreadable: sheetCause('too_big_to_read') });
      else reject(new Error(`The file reader stopped with exit code ${code}`));
    });
    reader.send(upload);
  }).finally(() => reader.kill());
  if ('bug' in reply) throw reply.bug;
  if ('unreadable' in reply) throw new Unreadable(reply.unreadable);
  return reply.sheet;
}
