import { LRUCache } from 'lru-cache';
import { OVERLAP_MS } from '../../db/drops.ts';
import {
  buyersChangedIn,
  type ChangedDrop,
  dropsChangedSince,
  type HistoryLine,
  latestHistory,
} from '../../db/own.ts';
import type { Engine } from '../engine.ts';
import { unlessAway } from '../outages.ts';

const MAX_DROPS = 200;
/** Twice what a rush settles between two looks. More is the work of a draw or a call-off, which concerns a crowd. */
const MAX_CLAIMS = 10_000;
/** A drop that is met for the first time is read this far back, which is more than it gains between two looks. */
const FIRST_VERSIONS = 50;
const MAX_HISTORY_LINES = 100;

/** What pages show of these is in no drop's row, so no drop's change tells of it. */
const SHOWN_SUBJECTS = /^(campaign|audience|block|buyer):/;

const concernsPages = ({ subject, action }: HistoryLine): boolean =>
  SHOWN_SUBJECTS.test(subject) || (subject.startsWith('sale:') && action === 'delete');

/** Follows the ledger for the stream, so that pages need not keep asking. Each change is given once. */
export class Follower {
  readonly #engine: Engine;
  readonly #versions = new LRUCache<string, number>({ max: 100 * MAX_DROPS });
  #serials = new Set<number>();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** The buyers whose claims have changed and the senders whose envelopes have, unless they are too many to name. */
  async buyersConcerned(since: number): Promise<string[] | 'a crowd'> {
    const { db } = this.#engine;
    const changed = await dropsChangedSince(db, since - OVERLAP_MS, MAX_DROPS);
    const unseen = changed.filter(({ id, version }) => this.#versions.get(id) !== version);
    const spans = await Promise.all(
      unseen.map(async (drop) => ({
        ...drop,
        dropId: drop.id,
        after: this.#versions.get(drop.id) ?? drop.version - FIRST_VERSIONS,
        upTo: await this.#versionShown(drop),
      })),
    );
    const buyers = spans.length > 0 ? await buyersChangedIn(db, spans, MAX_CLAIMS) : [];
    for (const { id, upTo } of spans) this.#versions.set(id, upTo);
    if (buyers.length === MAX_CLAIMS) return 'a crowd';
    return [...buyers, ...spans.flatMap(({ senderId, after, upTo }) => (upTo > after && senderId) || [])];
  }

  async hasOperatorNews(since: number): Promise<boolean> {
    const before = this.#serials;
    const lines = await latestHistory(this.#engine.db, MAX_HISTORY_LINES);
    this.#serials = new Set(lines.map(({ serial }) => serial));
    return lines.some(
      (line) => !before.has(line.serial) && line.at >= since - OVERLAP_MS && concernsPages(line),
    );
  }

  /** Results are read from the gate, so a buyer who was told before it has the change would find nothing new. */
  async #versionShown({ id, version }: ChangedDrop): Promise<number> {
    const gate = await unlessAway(this.#engine.gate.state(id));
    return Math.min(gate?.version ?? version, version);
  }
}
