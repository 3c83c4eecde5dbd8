import type { Knex } from 'knex';
import { timeOfId } from '../core/ids.ts';
import { gatedPhases } from '../core/phases.ts';
import type { Db } from './connect.ts';

/** Counting stops here, so that a scrape stays cheap however long the shop has been away. */
const MAX_COUNTED = 100_000;

/** What the workers have yet to do. Each time is the earliest of its kind, or null if there is none. */
export type Backlog = {
  paymentDueAt: number | null;
  dropDueAt: number | null;
  eventWaitingSince: number | null;
  events: Record<'pending' | 'retrying' | 'failed', number>;
  /** When the ledger was last found to have lost commits. */
  wentBackAt: number | null;
  lostClaims: number;
};

export async function readBacklog(db: Db): Promise<Backlog> {
  const eventsThatAre = (status: string): Knex.QueryBuilder => db('events').where({ status });
  const count = (status: string): Knex.QueryBuilder =>
    db.count().from(eventsThatAre(status).select('id').limit(MAX_COUNTED).as('counted'));
  const dueByPhase = db('drops')
    .whereIn('phase', gatedPhases)
    .groupBy('phase')
    .select('phase')
    .min('due_at as due');

  const row = await db.first({
    paymentDueAt: db('drops').min('pay_due_at'),
    dropDueAt: db.min('due').from(dueByPhase.as('phases')),
    wentBackAt: db('shop').select('went_back_at'),
    lostClaims: db('lost_claims').count(),
    firstPending: eventsThatAre('pending').min('id'),
    firstRetrying: eventsThatAre('retrying').min('id'),
    pending: count('pending'),
    retrying: count('retrying'),
    failed: count('failed'),
  });
  const { paymentDueAt, dropDueAt, wentBackAt, lostClaims, firstPending, firstRetrying, ...events } = row;
  const times = [firstPending, firstRetrying].filter(Boolean).map(timeOfId);
  return {
    paymentDueAt,
    dropDueAt,
    wentBackAt,
    lostClaims,
    eventWaitingSince: times.length > 0 ? Math.min(...times) : null,
    events,
  };
}

/** Drops that may have tickets, the most recently changed first. */
export const idsTakingTickets = (db: Db, now: number, limit: number): Promise<string[]> =>
  db('drops')
    .where('phase', 'running')
    .where('starts_at', '<=', now)
    .orderBy('updated_at', 'desc')
    .limit(limit)
    .pluck('id');
