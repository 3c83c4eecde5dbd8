import { within } from '../core/deadline.ts';
import { type EngineSettings, namespaceOf } from '../core/settings.ts';
import { connectDb, type Db } from '../db/connect.ts';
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
import { tellOfMilestones } from './sales/milestones.ts';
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

export async function openEngine(settings: EngineSettings, log: Log): Promise<Engine> {
  const namespace = namespaceOf(settings);
  const db = connectDb(settings.MYSQL_URL);
  const { redis } = await connectRedis(settings.REDIS_URL, log);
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
    beforeWrite: (book) => serveLines(gate, book).then(() => tellOfMilestones(book)),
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
  return engine;
}
