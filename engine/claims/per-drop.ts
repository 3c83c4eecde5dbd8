import { groupBy } from '../../core/collections.ts';
import type { GateAnswer } from '../gate/gate.ts';
import { isOutage } from '../outages.ts';

export type Answer = GateAnswer | Promise<GateAnswer>;

export const UNAVAILABLE: GateAnswer = { is: 'refused', code: 'unavailable' };

/** One call for each drop in a batch, and the answers back in the batch's order. One drop's failure is its own. */
export async function perDrop<Item, Key>(
  items: Item[],
  dropOf: (item: Item) => Key,
  call: (drop: Key, items: Item[]) => Promise<Answer[]>,
): Promise<Answer[]> {
  const calls = [...groupBy(items, dropOf)].map(async ([drop, group]) => {
    const onFailure = (error: unknown): Answer[] =>
      group.map(() => (isOutage(error) ? UNAVAILABLE : Promise.reject(error)));
    const answers = await call(drop, group).catch(onFailure);
    // Its caller hears of a failure only after the slowest drop's call. Unheard until then, it would end the process.
    for (const answer of answers) if (answer instanceof Promise) answer.catch(() => {});
    return [drop, answers.values()] as const;
  });
  const answers = new Map(await Promise.all(calls));
  return items.map((item) => answers.get(dropOf(item))?.next().value as Answer);
}
