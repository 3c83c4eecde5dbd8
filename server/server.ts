import type { ServerSettings } from '../core/settings.ts';
import { Admission } from '../engine/admission/admission.ts';
import { Members } from '../engine/campaigns/members.ts';
import { checkAtStart } from '../engine/checks/services.ts';
import { Claims } from '../engine/claims/claims.ts';
import { openEngine } from '../engine/engine.ts';
import { BEAT_MS } from '../engine/ledger/shop.ts';
import { Waitlist } from '../engine/lines/waitlist.ts';
import { type Log, logFailure } from '../engine/log.ts';
import { orderActions } from '../engine/orders/actions.ts';
import { ifAnsweredIn } from '../engine/outages.ts';
import { refundNotices } from '../engine/payments/refunds.ts';
import { Publisher } from '../engine/queue/publisher.ts';
import { connectRedis } from '../engine/redis/connect.ts';
import { AddressLimit } from './access/address-limit.ts';
import { buyerLimits } from './access/buyer-limits.ts';
import { buyerTokens } from './access/buyer-tokens.ts';
import { tokenOf } from './access/guards.ts';
import { operatorKeys } from './access/operator-keys.ts';
import { createSite } from './app.ts';
import { listen } from './http/listener.ts';
import { Metrics } from './metrics/metrics.ts';
import { EXPORTS_AT_ONCE } from './http/csv.ts';
import { atMost } from './http/middleware.ts';
import type { Parts } from './parts.ts';
import { Stream } from './stream.ts';

export async function startServer(
  settings: ServerSettings,
  log: Log,
): Promise<{ url: string; stop(): Promise<void> }> {
  await checkAtStart(settings, log);
  const engine = await openEngine(settings, log);
  const tokens = await buyerTokens(settings, log);
  const publisher = new Publisher(engine);
  const admission = new Admission(engine, settings.SECKILL_SECRET);
  const claims = new Claims(engine, publisher, admission, settings.SECKILL_SECRET);
  const stream = new Stream(engine);
  const addresses = new AddressLimit((request) => tokens.recall(tokenOf(request) ?? '') !== undefined);
  const metrics = new Metrics({ engine, publisher, claims, stream });
  const stopListening = await engine.news.listen((await connectRedis(settings.REDIS_URL, log)).redis, {
    settled: (records) => claims.waiters.settled(records),
    changed: (dropIds) => dropIds.forEach((id) => engine.catalog.forget(id)),
  });

  let heartbeat: NodeJS.Timeout | undefined;
  let beating = false;
  function beat(): void {
    if (beating) return;
    beating = true;
    void ifAnsweredIn(2 * BEAT_MS, engine.shop.beat('server'))
      .catch((err: unknown) => logFailure(log, err, 'The heartbeat failed'))
      .finally(() => (beating = false));
  }

  const endWaits = (): void => {
    claims.waiters.close();
    stream.close();
  };
  const close = async (): Promise<void> => {
    endWaits();
    clearInterval(heartbeat);
    stopListening();
    addresses.close();
    tokens.close();
    await Promise.all([publisher.link.stop(), metrics.close()]);
    await engine.close();
  };

  try {
    const guards = {
      tokens,
      limits: buyerLimits(engine, settings.SECKILL_LIMITS),
      keys: operatorKeys(engine, settings.SECKILL_ADMIN_TOKEN),
      addresses,
    };

    const parts: Parts = {
      fewExports: atMost(EXPORTS_AT_ONCE),
      settings,
      engine,
      publisher,
      claims,
      stream,
      metrics,
      admission,
      waitlist: new Waitlist(engine, admission),
      orders: orderActions(engine),
      refunds: refundNotices(engine),
      members: new Members(engine),
    };
    await publisher.link.start();
    // A MySQL that is down does not hold up the start.
    await ifAnsweredIn(1000, engine.shop.beat('server'));
    heartbeat = setInterval(beat, BEAT_MS);
    const listener = await listen(createSite(parts, guards), settings);
    log.info({ url: listener.url }, 'The server is listening');
    return { url: listener.url, stop: () => listener.stop(endWaits).then(close) };
  } catch (error) {
    await close();
    throw error;
  }
}
