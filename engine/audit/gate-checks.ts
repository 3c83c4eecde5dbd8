import { setTimeout as sleep } from 'node:timers/promises';
import type { Drop } from '../../core/drop.ts';
import { hasGate } from '../../core/phases.ts';
import { isAheadOf } from '../../core/stamps.ts';
import { versionsOf } from '../../db/drops.ts';
import type { Engine } from '../engine.ts';
import { type Problem, STUCK_MS, unless } from './ledger-checks.ts';

/** A gate trails the ledger by design, and a repair takes a second. Only a difference that lasts is a fault. */
const LOOKS = 10;
const PAUSE_MS = 300;

async function difference(engine: Engine, drop: Drop, buyers: number): Promise<string | undefined> {
  const [mark, gate] = await Promise.all([engine.gate.mark(drop.id), engine.gate.state(drop.id)]);
  if (mark.version === drop.version && isAheadOf(drop, mark))
    return 'The gate has seen commits that the ledger has lost';
  if (gate.queuedTickets === 0 && gate.queuedUnits !== 0)
    return `The gate holds ${gate.queuedUnits} units for no ticket`;
  if (gate.version === drop.version) {
    if (gate.remaining !== drop.remaining)
      return `The gate has ${gate.remaining} units and the ledger ${drop.remaining}`;
    return gate.holders === buyers
      ? undefined
      : `The gate knows ${gate.holders} buyers and the ledger ${buyers}`;
  }
  // The ledger has moved on since it was read for the audit, unless the gate is wrong.
  const [latest] = await versionsOf(engine.db, [drop.id]);
  if (!latest || !hasGate(latest)) return undefined;
  if (gate.version === null) return 'The gate is missing or half built';
  const between = gate.version > drop.version && gate.version <= latest.version;
  return between ? undefined : `The gate is at version ${gate.version} and the ledger at ${latest.version}`;
}

async function stuckTickets(engine: Engine, drop: Drop): Promise<number> {
  const before = Date.now() - STUCK_MS;
  let stuck = 0;
  for await (const tickets of engine.gate.pendingTickets(drop.id)) {
    stuck += tickets.filter(({ admittedAt }) => admittedAt < before).length;
  }
  return stuck;
}

export async function gateProblems(engine: Engine, drop: Drop, buyers: number): Promise<Problem[]> {
  if (!hasGate(drop)) return [];
  let detail = await difference(engine, drop, buyers);
  for (let look = 1; detail && look < LOOKS; look++) {
    await sleep(PAUSE_MS);
    detail = await difference(engine, drop, buyers);
  }
  const stuck = await stuckTickets(engine, drop);
  return [
    ...unless(!detail, 'gate', detail ?? ''),
    ...unless(stuck === 0, 'stuck', `${stuck} tickets have been queued for over ${STUCK_MS / 1000} s`),
  ];
}
