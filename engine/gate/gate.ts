import type { Claim, Holder, PlaceClaim, Ticket } from '../../core/claim.ts';
import { chunks } from '../../core/collections.ts';
import {
  admitsFrom,
  type Drop,
  isRehearsal,
  repricingsOf,
  reservesUnits,
  type Snapshot,
  withDefaults,
} from '../../core/drop.ts';
import type { RefusalCode } from '../../core/refusal.ts';
import type { Mark } from '../../core/stamps.ts';
import { corkThisTick, failed, type Script } from '../redis/calls.ts';
import type { RedisClient } from '../redis/connect.ts';
import {
  decodeRow,
  decodeTicket,
  encodeRow,
  encodeTicket,
  idOf,
  isPending,
  isRow,
  type PendingTicket,
} from './records.ts';
import { fieldsOf, gateScript } from './scripts.ts';

/** Buyers or rows in one script call. It keeps each call to a few milliseconds, and within Lua's stack. */
export const GATE_BATCH = 3500;
/** Tickets that may be pending for one drop. Past it buyers get `unavailable`, so the backlog is bounded. */
const MAX_PENDING = 100_000;
/** A builder that has been silent this long has died, and another may start over. */
const BUILD_LEASE_MS = 2000;
/** A gate that was built afresh stays shut until a worker has seen the tickets that it forgot settled, however long that takes. */
const HOLD_MS = 365 * 24 * 3600_000;

/** A finished drop is remembered for this long, in case a backup from before its end is restored. */
const REMEMBER_FINISHED = { ms: 7 * 24 * 3600_000, most: 200_000 };

/** More than any drop has. */
export const ALL_UNITS = 2 ** 31;

export type GateState = {
  /** On Redis's clock. */
  now: number;
  /** Null if the gate is missing, half built or has lost a key. */
  version: number | null;
  remaining: number;
  queuedUnits: number;
  queuedTickets: number;
  /** Null unless the gate is being held shut after a rebuild. */
  heldUntil: number | null;
  /** Buyers who have a row. */
  holders: number;
};

export type GateAnswer =
  | { is: 'admitted' | 'pending'; ticketId: string }
  | { is: 'row'; claim: Claim }
  | { is: 'in_line'; position: number; claim: PlaceClaim }
  | { is: 'none' }
  | { is: 'refused'; code: RefusalCode };

type Reply = string | number;
type PeekReply = [number, number | null, number, number, number, number, number, string | null];

type Found = string | [position: number, row: string];

function decode(reply: Found, holder: Holder): GateAnswer {
  if (typeof reply !== 'string')
    return { is: 'in_line', position: reply[0], claim: decodeRow(reply[1], holder) as PlaceClaim };
  if (isPending(reply)) return { is: 'pending', ticketId: idOf(reply) };
  if (isRow(reply)) return { is: 'row', claim: decodeRow(reply, holder) };
  return reply === 'none' ? { is: 'none' } : { is: 'refused', code: reply as RefusalCode };
}

/**
 * Each drop's state in Redis, a projection of the ledger under four keys with one hash tag:
 * - `gate`: the drop as of `version`
 * - `holders`: each buyer's live row, or else their last one
 * - `pending`: each buyer's ticket that has no row yet
 * - `line`: the waiting list
 *
 * A drop that is finished has none of them, only its place in the one sorted set `finished`.
 *
 * Redis deletes a hash with its last field. So both hashes always have a field with an empty name, and one that
 * is missing has been lost. In `pending` that field counts the units, which are thus lost with their tickets.
 */
export class Gate {
  readonly #redis: RedisClient;
  readonly #namespace: string;
  readonly #finishedKey: string;
  readonly #admit: Script<Reply[] | null>;
  readonly #read: Script<(Found | number)[] | null>;
  readonly #peek: Script<PeekReply>;
  readonly #begin: Script<number>;
  readonly #apply: Script<number>;
  readonly #release: Script<number>;
  readonly #withhold: Script<number>;
  readonly #reopen: Script<number>;

  constructor(redis: RedisClient, namespace: string) {
    this.#redis = redis;
    this.#namespace = namespace;
    this.#finishedKey = `${namespace}:finished`;
    this.#admit = gateScript(redis, 'admit');
    this.#read = gateScript(redis, 'read');
    this.#peek = gateScript(redis, 'peek');
    this.#begin = gateScript(redis, 'begin');
    this.#apply = gateScript(redis, 'apply');
    this.#release = gateScript(redis, 'release');
    this.#withhold = gateScript(redis, 'withhold');
    this.#reopen = gateScript(redis, 'reopen');
  }

  #keys(dropId: string): [gate: string, holders: string, pending: string, line: string] {
    const tag = `${this.#namespace}:{${dropId}}`;
    return [`${tag}:gate`, `${tag}:holders`, `${tag}:pending`, `${tag}:line`];
  }

  /** Undefined if the gate is not whole. */
  async admit(drop: Drop, tickets: Ticket[]): Promise<{ answers: GateAnswer[]; left: number } | undefined> {
    const now = Date.now();
    const reserve = reservesUnits(drop);
    const args: Reply[] = [MAX_PENDING, repricingsOf(drop)];
    for (const ticket of tickets)
      args.push(ticket.userId, encodeTicket(ticket, reserve ? ticket.quantity : 0, now));
    const replies = await this.#admit(this.#keys(drop.id), args);
    if (!replies) return undefined;
    const answers = tickets.map((ticket, index): GateAnswer => {
      const reply = replies[index] as string;
      return reply === 'admitted' ? { is: reply, ticketId: ticket.id } : decode(reply, ticket);
    });
    return { answers, left: replies.at(-1) as number };
  }

  /** Undefined if the gate is not whole. */
  async read(
    dropId: string,
    userIds: string[],
  ): Promise<{ answers: GateAnswer[]; version: number } | undefined> {
    const replies = await this.#read(this.#keys(dropId), userIds);
    if (!replies) return undefined;
    const answers = userIds.map((userId, index) => decode(replies[index] as Found, { dropId, userId }));
    return { answers, version: replies.at(-1) as number };
  }

  async state(dropId: string): Promise<GateState> {
    const [now, version, remaining, queuedUnits, queuedTickets, heldUntil, holders] = await this.#peek(
      this.#keys(dropId),
      [''],
    );
    return {
      now,
      version,
      remaining,
      queuedUnits,
      queuedTickets,
      heldUntil: now < heldUntil ? heldUntil : null,
      holders,
    };
  }

  /** Undefined if the gate is not whole. One that is `held` may have forgotten tickets. */
  async snapshot(dropId: string): Promise<(Snapshot & { held: boolean }) | undefined> {
    const [now, version, remaining, queuedUnits, queuedTickets, heldUntil, , json] = await this.#peek(
      this.#keys(dropId),
      ['drop'],
    );
    if (version === null || json === null) return undefined;
    return {
      drop: withDefaults({ ...JSON.parse(json), remaining }),
      queuedUnits,
      queuedTickets,
      held: now < heldUntil,
    };
  }

  /** The last commit that the gate has seen, whether or not it is whole. */
  async mark(dropId: string): Promise<Mark> {
    corkThisTick(this.#redis);
    const [version, stamp] = await this.#redis.hmget(this.#keys(dropId)[0], 'version', 'stamp').catch(failed);
    if (version || stamp) return { version: version ? Number(version) : null, stamp: stamp || null };
    const finishedAt = Number(await this.#redis.zscore(this.#finishedKey, dropId).catch(failed));
    return { version: null, stamp: null, finishedAt };
  }

  /** The drop as of that commit. */
  async lastDrop(dropId: string): Promise<Drop | undefined> {
    const json = await this.#redis.hget(this.#keys(dropId)[0], 'drop').catch(failed);
    return json ? withDefaults(JSON.parse(json)) : undefined;
  }

  /** Makes the gate forget where it stands, so that it is built afresh. It keeps its pending tickets. */
  async unmark(dropId: string): Promise<void> {
    await this.#redis.hdel(this.#keys(dropId)[0], 'version', 'stamp').catch(failed);
  }

  /** Call under the drop's lock, with its version as it is stored. */
  async withhold(dropId: string, version: number, units: number, forMs: number): Promise<void> {
    await this.#withhold(this.#keys(dropId), [version, units, forMs]);
  }

  /** Moves a gate from exactly the commit `from` to the drop's, in one step. From version 0 it makes a new drop's gate. */
  async advance(drop: Drop, from: Mark & { version: number }, rows: Claim[]): Promise<boolean> {
    return this.#applyRows(drop.id, [from.version, '', 0, ...fieldsOf(drop), from.stamp ?? ''], rows);
  }

  /** The same in many steps, for any number of rows, if the gate is still at `seen`. From 0 it starts afresh. */
  async build(
    drop: Drop,
    seen: number | null,
    from: number,
    chunks: AsyncIterable<Claim[]>,
  ): Promise<boolean> {
    const builder = crypto.randomUUID();
    const afresh = from === 0 ? [admitsFrom(drop) <= Date.now() ? HOLD_MS : 0] : [];
    if (!(await this.#begin(this.#keys(drop.id), [builder, BUILD_LEASE_MS, seen ?? '', ...afresh])))
      return false;
    for await (const rows of chunks) {
      if (!(await this.#applyRows(drop.id, ['', builder, BUILD_LEASE_MS, '', '', ''], rows))) return false;
    }
    return this.#applyRows(drop.id, ['', builder, 0, ...fieldsOf(drop), ''], []);
  }

  async #applyRows(dropId: string, args: Reply[], rows: Claim[]): Promise<boolean> {
    for (const row of rows) args.push(row.userId, encodeRow(row));
    return (await this.#apply(this.#keys(dropId), args)) === 1;
  }

  async release(drop: Drop, tickets: Ticket[]): Promise<void> {
    await this.#release(this.#keys(drop.id), [
      drop.version,
      ...tickets.flatMap(({ userId, id }) => [userId, id]),
    ]);
  }

  /** With `heldUntil`, only from that very hold. */
  async reopen(dropId: string, heldUntil?: number): Promise<void> {
    await this.#reopen(this.#keys(dropId), [heldUntil ?? '']);
  }

  /** UNLINK frees a big key off Redis's main thread, which an expiry would not. */
  async remove(dropId: string, drop: Drop | undefined): Promise<void> {
    if (drop && !isRehearsal(drop)) {
      const key = this.#finishedKey;
      await Promise.all([
        this.#redis.zadd(key, 'GT', drop.updatedAt, dropId),
        this.#redis.pexpire(key, REMEMBER_FINISHED.ms),
      ]).catch(failed);
    }
    await this.#redis.unlink(this.#keys(dropId)).catch(failed);
  }

  async forgetLongFinished(now: number): Promise<void> {
    await this.#redis.zremrangebyscore(this.#finishedKey, '-inf', now - REMEMBER_FINISHED.ms).catch(failed);
    await this.#redis.zremrangebyrank(this.#finishedKey, 0, -REMEMBER_FINISHED.most - 1).catch(failed);
  }

  async *pendingTickets(dropId: string): AsyncGenerator<PendingTicket[]> {
    for await (const records of this.#scan(this.#keys(dropId)[2])) {
      yield records.map(([userId, record]) => decodeTicket(record, { dropId, userId }));
    }
  }

  async *rows(dropId: string): AsyncGenerator<Claim[]> {
    for await (const records of this.#scan(this.#keys(dropId)[1])) {
      yield records.map(([userId, record]) => decodeRow(record, { dropId, userId }));
    }
  }

  /** Every buyer's record in one of the two hashes. One may come twice. */
  async *#scan(key: string): AsyncGenerator<[userId: string, record: string][]> {
    let cursor = '0';
    do {
      const [next, fields] = await this.#redis.hscan(key, cursor, 'COUNT', GATE_BATCH).catch(failed);
      yield ([...chunks(fields, 2)] as [string, string][]).filter(([userId]) => userId !== '');
      cursor = next;
    } while (cursor !== '0');
  }
}
