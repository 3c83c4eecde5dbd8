import { within } from '../core/deadline.ts';
import { type EngineSettings, namespaceOf, SettingsError } from '../core/settings.ts';
import { connectDb, type Db } from '../db/connect.ts';
import { isMigrated } from '../db/migrate.ts';
import { Catalog } from './catalog.ts';
import { Gate } from './gate/gate.ts';
import { Watchlist } from './gate/watchlist.ts';
import type { Book } from './ledger/book.ts';
import { Lanes } from './ledger/lanes.ts';
import { Ledger } from './ledger/ledger.ts';
import { Shop } from './ledger/shop.ts';
import { Sync } from './ledger/sync.ts';
import { serveLines } from './lines/line.ts';
import type { Log } from './log.ts';
import { Traffic } from './monitoring/traffic.ts';
import { putBack } from './recovery/put-back.ts';
import { connectRedis, type RedisClient } from './redis/connect.ts';
import { News } from './redis/news.ts';
import { SharedReads } from './shared-reads.ts';

/** The stores, and the parts that every process shares. */
export type Engine = {
  settings: EngineSettings;
  namespace: string;
  log: Log;
  db: Db;
  redis: RedisClient;
  gate: Gate;
  news: News;
  watchlist: Watchlist;
  traffic: Traffic;
  catalog: Catalog;
  sync: Sync;
  shop: Shop;
  ledger: Ledger;
  /** For a change to one drop that no batch shares. */
  lanes: Lanes<{ dropId: string; work(book: Book): unknown }, unknown>;
  reads: SharedReads;
  close(): Promise<void>;
};

/** With 1524, MySQL 8.4 turns some unknown accounts away by naming a sign-in plugin that is not loaded. */
const MYSQL_DENIED = new Set([1044, 1045, 1524, 1698]);

/** A store that is down may come back, so it is only logged. What waiting cannot mend stops the start. */
async function checkStores({ db, redis, log }: Engine, redisFailure: Error | undefined): Promise<void> {
  if (/^(WRONGPASS|NOAUTH)/.test(redisFailure?.message ?? ''))
    throw new SettingsError('Redis refused the login in REDIS_URL');
  const migrated = await isMigrated(db).catch((err: { errno: number }) => {
    if (MYSQL_DENIED.has(err.errno)) throw new SettingsError('MySQL refused the login in MYSQL_URL');
    log.warn({ err }, 'MySQL (MYSQL_URL) is unreachable');
  });
  if (migrated === false)
    throw new SettingsError('The database in MYSQL_URL is not up to date. Run `seckill migrate`');

  const [, policy] = /^maxmemory_policy:(\S+)/m.exec(await redis.info('memory').catch(() => '')) ?? [];
  if (policy && policy !== 'noeviction') {
    log.warn(
      `Redis has maxmemory-policy ${policy}. Set noeviction: a sale pauses while an evicted gate is rebuilt`,
    );
  }
}

export async function openEngine(settings: EngineSettings, log: Log): Promise<Engine> {
  const namespace = namespaceOf(settings);
  const db = connectDb(settings.MYSQL_URL);
  const { redis, failure } = await connectRedis(settings.REDIS_URL, log);
  const gate = new Gate(redis, namespace);
  const news = new News(redis, namespace);
  const watchlist = new Watchlist(redis, namespace);
  const traffic = new Traffic(redis, namespace);
  const catalog = new Catalog(db, gate, watchlist);
  const sync = new Sync(db, gate, (dropId) => putBack(engine, dropId));
  const shop = new Shop(db, settings);
  const onChanged = (dropId: string): void => {
    catalog.forget(dropId);
    news.changed([dropId]);
  };
  const ledger = new Ledger({
    db,
    shop,
    sync,
    gate,
    log,
    beforeWrite: (book) => serveLines(gate, book),
    onChanged,
  });
  const lanes: Engine['lanes'] = new Lanes(
    ledger,
    'change-drop',
    async (book, [item]) => [await item?.work(book)],
    {
      maxSize: 1,
    },
  );
  const close = async (): Promise<void> => {
    await within(2000, Promise.allSettled([db.destroy(), redis.quit()]), undefined);
    redis.disconnect();
  };
  const engine: Engine = {
    settings,
    namespace,
    log,
    db,
    redis,
    gate,
    news,
    watchlist,
    traffic,
    catalog,
    sync,
    shop,
    ledger,
    lanes,
    reads: new SharedReads(500),
    close,
  };
  await checkStores(engine, failure).catch(async (error: unknown) => {
    await close();
    throw error;
  });
  return engine;
}
