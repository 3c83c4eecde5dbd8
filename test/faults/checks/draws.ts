// The raffle's draw and the queue's shuffle, worked out again from the rows.
import { groupBy } from '../../../core/collections.ts';
import { commitmentOf, rank } from '../../support/draw.ts';
import { isOrder } from '../ledger.ts';

/** The drill's clock and the product's, which is MySQL's as a server reads it, may be this far apart. */
const CLOCKS_APART_MS = 250;

function drawOf({ drops, ledger }, wanted) {
  const drop = drops.find(({ name }) => name === wanted);
  const rows = ledger.claims.filter(({ dropId }) => dropId === drop.id);
  return { drop, rows, drawn: rows.filter(({ position, chances }) => position > 0 && chances > 0) };
}

export function* ranks(evidence) {
  for (const [name, { commitment, seed, entries }] of Object.entries(evidence.draws)) {
    const { drawn } = drawOf(evidence, name);
    const chances = Object.fromEntries(drawn.map((row) => [row.id, row.chances]));
    const ranked = rank(seed, Object.keys(chances), chances);
    if (commitmentOf(seed) !== commitment)
      yield `draw: the ${name}'s seed is not the one that was committed to`;
    if (String(ranked) !== String(entries))
      yield `draw: the ${name}'s order is not the one that its seed gives`;
    for (const { userId, position } of drawn.filter((row) => row.id !== ranked[row.position - 1]))
      yield `draw: ${userId} has the number ${position}, which the seed does not give`;
  }
}

export function* winners(evidence) {
  const { drop, drawn } = drawOf(evidence, 'raffle');
  for (const row of drawn.filter((entry) => isOrder(entry) !== entry.position <= drop.terms.stock))
    yield `draw: ${row.userId} is ${row.status} at rank ${row.position}`;
}

/** Whoever was acknowledged before the start is in the shuffle, and whoever came after it is not. */
export function* shuffle(evidence) {
  const { drop, drawn } = drawOf(evidence, 'queue');
  const startsAt = Date.parse(drop.terms.startsAt);
  const acknowledged = evidence.fault.mayLoseTickets ? ['entered'] : ['entered', 'queued'];
  const calls = evidence.calls.filter(({ dropId }) => dropId === drop.id);
  for (const [userId, own] of groupBy(calls, (call) => call.userId)) {
    const isDrawn = drawn.some((row) => row.userId === userId);
    const wasEarly = own.some(
      ({ answer, endedAt }) => acknowledged.includes(answer?.status) && endedAt < startsAt - CLOCKS_APART_MS,
    );
    if (wasEarly && !isDrawn && !own.some(({ kind }) => kind === 'leave'))
      yield `draw: ${userId} entered before the start, and is not in the shuffle`;
    if (isDrawn && own.every(({ startedAt }) => startedAt > startsAt + CLOCKS_APART_MS))
      yield `draw: ${userId} came after the start, and is in the shuffle`;
  }
}
