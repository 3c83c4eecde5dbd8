import { DROP_ID } from '../../core/api/fields.ts';
import type { Drop, Kind } from '../../core/drop.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Engine } from '../engine.ts';
import { ifAnsweredIn } from '../outages.ts';

/** What a messenger shows of a link. */
export type Preview = { title: string; description: string | null; imageUrl: string | null };

/** A page is worth more than its preview, so it waits no longer than this for a store. */
const WAIT_MS = 500;

export const ENVELOPE_PREVIEW: Preview = {
  title: 'A red envelope 红包',
  description: null,
  imageUrl: '/samples/envelope.png',
};

async function visibleDrop({ catalog }: Engine, kind: Kind, id: string): Promise<Drop | undefined> {
  const found = DROP_ID.test(id) ? await ifAnsweredIn(WAIT_MS, catalog.find(kind, id)) : undefined;
  return found instanceof Refusal ? undefined : found?.drop;
}

/** A drop that is still hidden looks like one that does not exist. An envelope's amount and sender never show. */
export async function previewOf(engine: Engine, kind: Kind, id: string): Promise<Preview | undefined> {
  const drop = await visibleDrop(engine, kind, id);
  if (drop?.kind === 'sale') {
    const { title, description, imageUrl } = drop.terms;
    return { title, description, imageUrl };
  }
  if (kind === 'sale') return undefined;
  const greeting = drop?.terms.payBy === null && !drop.terms.cancelled && drop.terms.greeting;
  return { ...ENVELOPE_PREVIEW, description: greeting || null };
}
