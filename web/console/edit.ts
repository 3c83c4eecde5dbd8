// Saves a sale or a campaign without undoing, or repeating, a change that its operator has not seen.
import { useState } from 'preact/hooks';
import type { Change } from '../../core/api/operations.ts';
import { changedFields } from '../../core/changes.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Api } from '../shared/api.ts';
import { useSession } from './session.ts';

/** Each further try needs yet another colleague to save within the same few milliseconds. */
const MAX_TRIES = 4;

type Editable = { id: string; etag: string; currency: string | null };

/** Nothing was saved, because these fields, which the edit rests on, are no longer as the operator saw them. */
export class Outdated extends Refusal {
  readonly change: Pick<Change, 'action' | 'subject' | 'fields' | 'currency'>;

  constructor(subject: string, fields: Change['fields'], currency?: string) {
    super('changed_meanwhile');
    this.change = { action: 'update', subject, fields, currency };
  }
}

/** A plain PUT would replace whatever has this id already. */
export const create = <Item>(api: Api, path: string, body: object): Promise<Item | Refusal> =>
  api.call('PUT', path, { body, headers: { 'If-None-Match': '*' } });

/** An amount means something else in another currency. */
const restsOn = (patch: object, name: string): boolean =>
  name in patch || (name === 'currency' && Object.keys(patch).some((other) => other.endsWith('Minor')));

export type Edit<Item> = {
  /** As it was when the form opened, however often the page has refreshed since, or at the last `Outdated`. */
  seen: Item;
  save: (patch: object) => Promise<Item | Refusal>;
};

export function useEdit<Item extends Editable>(kind: 'sale' | 'campaign', opened: Item): Edit<Item> {
  const { api } = useSession();
  const [seen, setSeen] = useState(opened);
  const path = `/api/admin/${kind}s/${seen.id}`;

  async function save(patch: object): Promise<Item | Refusal> {
    let { etag } = seen;
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const saved = await api.call<Item>('PATCH', path, { body: patch, headers: { 'If-Match': etag } });
      if (!(saved instanceof Refusal && saved.code === 'changed_meanwhile')) return saved;
      const current = await api.get<Item>(path);
      if (current instanceof Refusal) return current;
      // A field that already has the wanted value counts too: two who each add 50 to 200 both ask for 250.
      const contested = Object.entries(changedFields(seen, current)).filter(([name]) => restsOn(patch, name));
      if (contested.length > 0) {
        setSeen(current);
        return new Outdated(
          `${kind}:${seen.id}`,
          Object.fromEntries(contested),
          current.currency ?? undefined,
        );
      }
      etag = current.etag;
    }
    return new Refusal('changed_meanwhile');
  }

  return { seen, save };
}
