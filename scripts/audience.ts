import { progress } from '@clack/prompts';
import pLimit from 'p-limit';
import { audienceId } from '../core/api/fields.ts';
import { AudienceInput } from '../core/api/audiences.ts';
import { chunks } from '../core/collections.ts';
import { type IdList, IdListFault, type IdListOptions, MAX_LIST_BYTES, readIdList } from '../core/id-list.ts';
import { Refusal } from '../core/refusal.ts';
import { sheetEnglish } from '../core/sheet-english.ts';
import { sheetWordsFor } from '../core/sheet-fault.ts';
import { addMembers, findAudience, isCampaigns, saveAudience } from '../engine/audiences/audiences.ts';
import type { Engine } from '../engine/engine.ts';
import { Failure } from './failure.ts';
import { formatFigure } from './load/figures.ts';
import { printable } from './preload-report.ts';
import { bytesOf } from './read-file.ts';
import { operatorName, withEngine } from './with-engine.ts';

type Options = IdListOptions & { title?: string; dryRun?: boolean };

/** Each is a transaction of well under a second, and a line in the history. */
const IDS_PER_BATCH = 10_000;
/** One is prepared while MySQL stores the other. */
const BATCHES_AT_ONCE = 2;
const IDS_SHOWN = 3;

async function read(path: string, options: IdListOptions): Promise<IdList> {
  const bytes = await bytesOf(path, MAX_LIST_BYTES);
  try {
    return readIdList(bytes, options);
  } catch (error) {
    if (!(error instanceof IdListFault)) throw error;
    const place = error.row === null ? path : `${path}, row ${error.row}`;
    const detail = printable(sheetWordsFor(sheetEnglish, error.code, error.params));
    throw new Failure(`${place}: ${detail}\nNothing was written.`);
  }
}

function describe({ ids, repeats, header }: IdList): string {
  const shown = ids.slice(0, IDS_SHOWN).map((id) => JSON.stringify(id));
  const column = header === null ? '' : ` under "${printable(header)}"`;
  const again = repeats > 0 ? `, and ${formatFigure(repeats)} more that repeat them` : '';
  return `Read ${formatFigure(ids.length)} ${ids.length === 1 ? 'id' : 'ids'}${column}${again}: ${shown.join(', ')}${ids.length > IDS_SHOWN ? ', …' : ''}`;
}

async function ensureAudience(engine: Engine, id: string, title: string | undefined): Promise<void> {
  const isNew = (await findAudience(engine, id)) instanceof Refusal;
  if (isCampaigns(id)) {
    if (isNew) throw new Failure(`There is no ${id.replace(':', ' ')}.`);
    return;
  }
  if (isNew || title !== undefined) await saveAudience(engine, operatorName(), { id, title: title ?? id });
  if (isNew) console.log(`Created the audience ${id}.`);
}

/** A bar in a terminal, and otherwise a line for every tenth. */
function showProgress(total: number): { advance(ids: number): void; end(): void } {
  const bar = process.stderr.isTTY ? progress({ max: total, output: process.stderr }) : undefined;
  const tenths = (count: number): number => Math.floor((10 * count) / total);
  let done = 0;
  bar?.start('Adding members');
  return {
    advance(ids) {
      done += ids;
      const line = `${formatFigure(done)} of ${formatFigure(total)} ids`;
      if (bar) bar.advance(ids, line);
      else if (done < total && tenths(done) > tenths(done - ids)) console.error(line);
    },
    end: () => bar?.clear(),
  };
}

/** Gives how many were new. */
async function addAll(engine: Engine, id: string, ids: string[]): Promise<number> {
  const shown = showProgress(ids.length);
  const limit = pLimit(BATCHES_AT_ONCE);
  try {
    // In the index's order, batches fill it from one end and do not wait for each other's locks.
    const counts = await limit.map(chunks(ids.toSorted(), IDS_PER_BATCH), async (batch) => {
      const outcome = await addMembers(engine, operatorName(), id, batch);
      if (outcome instanceof Refusal) throw new Failure(`The audience ${id} was deleted meanwhile.`);
      shown.advance(batch.length);
      return outcome.added;
    });
    return counts.reduce((sum, count) => sum + count, 0);
  } finally {
    limit.clearQueue();
    shown.end();
  }
}

/** Only adds, so a load that is cut short is finished by running it again. */
export async function load(id: string, path: string, options: Options): Promise<void> {
  if (!audienceId.safeParse(id).success)
    throw new Failure('An audience\'s id is 1 to 64 of a-z, 0-9, "_" and "-", or campaign:<id>.');
  if (
    options.title !== undefined &&
    (isCampaigns(id) || !AudienceInput.safeParse({ title: options.title }).success)
  )
    throw new Failure("--title takes 1 to 200 characters, and is not for a campaign's members.");
  const list = await read(path, options);
  console.log(describe(list));
  if (options.dryRun) return console.log('Dry run: nothing was written.');
  const added = await withEngine(async (engine) => {
    await ensureAudience(engine, id, options.title);
    return addAll(engine, id, list.ids);
  });
  console.log(
    `${formatFigure(added)} added to ${id}, ${formatFigure(list.ids.length - added)} were members already.`,
  );
}
