import type { ServerSettings } from '../core/settings.ts';
import { Challenges } from '../engine/claiming/challenges.ts';
import { Claims } from '../engine/claiming/claims.ts';
import { openEngine } from '../engine/engine.ts';
import { connectRedis } from '../engine/gate/redis.ts';
import type { Log } from '../engine/log.ts';
import { orderActions } from '../engine/orders.ts';
import { Publisher } from '../engine/queue/publisher.ts';
import { AddressLimit } from './access/address-limit.ts';
import { buyerLimits } from './access/buyer-limits.ts';
import { buyerTokens } from './access/buyer-tokens.ts';
import { operatorKeys } from './access/operator-keys.ts';
import { createApp } from './app.ts';
import { Dispatcher } from './http/dispatcher.ts';
import { listen } from './http/listener.ts';
import { Metrics } from './metrics/metrics.ts';
import type { Parts } from './parts.ts';
import { SharedReads } from './shared-reads.ts';
import { Stream } from './stream.ts';

export async function startServer(
  settings: ServerSettings,
  log: Log,
): Promise<{ url: string; stop(): Promise<void> }> {
  const engine = await openEngine(settings, log);
  const publisher = new Publisher(engine);
  const claims = new Claims(engine, publisher);
  const stream = new Stream(engine);
  const addresses = new AddressLimit();
  const metrics = new Metrics({ engine, publisher, claims, stream });
  const stopListening = await engine.news.listen((await connectRedis(settings.REDIS_URL, log)).redis, {
    settled: (records) => claims.waiters.settled(records),
    changed: (dropIds) => dropIds.forEach((id) => engine.catalog.forget(id)),
  });

  const endWaits = (): void => {
    claims.waiters.close();
    stream.close();
  };
  const close = async (): Promise<void> => {
    endWaits();
    stopListening();
    addresses.close();
    await Promise.all([publisher.link.stop(), metrics.close()]);
    await engine.close();
  };

  try {
    const guards = {
      tokens: await buyerTokens(settings),
      limits: buyerLimits(engine, settings.SECKILL_LIMITS),
      keys: operatorKeys(engine, settings.SECKILL_ADMIN_TOKEN),
      addresses,
    };
    const dispatcher = new Dispatcher(guards, log, metrics.answers.observe);
    const parts: Parts = {
      settings,
      engine,
      publisher,
      claims,
      stream,
      metrics,
      challenges: new Challenges(engine, settings.SECKILL_SECRET),
      orders: orderActions(engine),
      reads: new SharedReads(500),
    };
    await publisher.link.start();
    await engine.shop.declare('checkoutUrl');
    const listener = await listen(createApp(parts, dispatcher, addresses), settings, () =>
      dispatcher.turnstile.accepted(),
    );
    log.info({ url: listener.url }, 'The server is listening');
    return { url: listener.url, stop: () => listener.stop(endWaits).then(close) };
  } catch (error) {
    await close();
    throw error;
  }
}
