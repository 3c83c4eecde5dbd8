// Stopping one buyer everywhere. The policy refuses them from now on, and a sweep takes away what they already have.
import type { Block, BlockInput } from '../../core/api/audiences.ts';
import type { Page } from '../../core/api/fields.ts';
import { Batcher } from '../../core/batcher.ts';
import { changedFields } from '../../core/changes.ts';
import { noSuch, type Refusal } from '../../core/refusal.ts';
import { iso } from '../../core/time.ts';
import { type BlockRow, blocksOf, listBlocks, lockBlocks, saveBlocks } from '../../db/blocks.ts';
import { insertChanges, type NewChange } from '../../db/changes.ts';
import { type Db, transact } from '../../db/connect.ts';
import type { Engine } from '../engine.ts';
import { FIRST_SWEEP_MS, Sweeper } from './sweep.ts';

/** Without `input` the block is lifted. */
type Request = { userId: string; operator: string; input?: BlockInput };

const blockView = ({ userId, reason, operator, blockedAt }: BlockRow): Block => ({
  userId,
  reason,
  operator,
  blockedAt: iso(blockedAt as number),
});

const termsOf = ({ reason, cancelOrders }: BlockRow): object => ({
  reason,
  cancelOrders: cancelOrders === 1,
});

/** Gives each buyer's block as it is afterwards. */
async function write(trx: Db, requests: Request[]): Promise<(BlockRow | undefined)[]> {
  let { now, lastVersion } = await lockBlocks(trx);
  const stored = await blocksOf(
    trx,
    requests.map(({ userId }) => userId),
  );
  const blocks = new Map(stored.map((block) => [block.userId, block]));
  const saved = new Map<string, BlockRow>();
  const history: NewChange[] = [];

  const outcomes = requests.map(({ userId, operator, input }) => {
    const before = blocks.get(userId);
    const block = {
      userId,
      version: ++lastVersion,
      operator,
      blockedAt: input ? (before?.blockedAt ?? now) : null,
      reason: input?.reason ?? null,
      cancelOrders: Number(input?.cancelOrders ?? false),
      sweepAt: input ? now + FIRST_SWEEP_MS : null,
    };
    const fields = input ? changedFields(before && termsOf(before), termsOf(block)) : {};
    if (input ? Object.keys(fields).length === 0 : !before) return before;
    history.push({ operator, action: input ? 'block' : 'unblock', subject: `buyer:${userId}`, fields });
    saved.set(userId, block);
    if (input) blocks.set(userId, block);
    else blocks.delete(userId);
    return blocks.get(userId);
  });
  await saveBlocks(
    trx,
    [...saved.values()].sort((a, b) => a.version - b.version),
  );
  await insertChanges(trx, history, now);
  return outcomes;
}

/** Blocking and lifting are safe to repeat, and batched, since a shop may load a long list. */
export class Blocks {
  readonly #db: Db;
  readonly #requests: Batcher<Request, BlockRow | undefined>;

  constructor(engine: Engine) {
    const sweeper = new Sweeper(engine);
    this.#db = engine.db;
    this.#requests = new Batcher(async (requests) => {
      const blocks = await transact(engine.db, (trx) => write(trx, requests));
      // This server knows from here on, and the others with their next heartbeat.
      await engine.shop.read();
      const swept = await sweeper.sweep(blocks.filter((block) => block !== undefined));
      return blocks.map((block) => block && Promise.resolve(swept.get(block.userId)).then(() => block));
    });
  }

  async block(operator: string, userId: string, input: BlockInput): Promise<Block> {
    return blockView((await this.#requests.add({ userId, operator, input })) as BlockRow);
  }

  /** What the block took away stays lost. */
  async lift(operator: string, userId: string): Promise<void> {
    await this.#requests.add({ userId, operator });
  }

  async find(userId: string): Promise<Block | Refusal> {
    const [block] = await blocksOf(this.#db, [userId]);
    return block ? blockView(block) : noSuch('block');
  }

  async list({ userId, after }: { userId?: string; after?: string }): Promise<Page<Block>> {
    if (userId) return { items: (await blocksOf(this.#db, [userId])).map(blockView), next: null };
    const { items, next } = await listBlocks(this.#db, after);
    return { items: items.map(blockView), next };
  }
}
