// The process that read-apart.ts starts: one upload in, one reply out.
import { Unreadable } from './cause.ts';
import type { Reply } from './read-apart.ts';
import { readSheet, type Upload } from './read-sheet.ts';

async function replyTo(upload: Upload): Promise<Reply> {
  try {
    return { sheet: await readSheet(upload) };
  } catch (error) {
    if (error instanceof Unreadable) return { unreadable: error.cause };
    return { bug: error };
  }
}

process.on('message', (upload: Upload) => void replyTo(upload).then((reply) => process.send?.(reply)));
