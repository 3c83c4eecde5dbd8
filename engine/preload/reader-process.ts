// The process that read-apart.ts starts: one upload in, one reply out.
import { Unreadable } from './cause.ts';
import type { Reply } from './read-apart.ts';
import { readTable, type Upload } from './read-table.ts';

async function replyTo(upload: Upload): Promise<Reply> {
  try {
    return { table: await readTable(upload) };
  } catch (error) {
    if (error instanceof Unreadable) return { unreadable: error.cause };
    return { bug: error };
  }
}

process.on('message', (upload: Upload) => void replyTo(upload).then((reply) => process.send?.(reply)));
