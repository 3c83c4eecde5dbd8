import { z } from 'zod';
import { instant } from '../../core/api/fields.ts';
import { Readiness, SiteConfig } from '../../core/api/operations.ts';
import { iso } from '../../core/views.ts';
import { ifAnswered } from '../../engine/vitals.ts';
import { Reply } from '../http/reply.ts';
import { type Route, route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { SharedReads } from '../shared-reads.ts';

const answers = async (ping: Promise<unknown>): Promise<boolean> => (await ifAnswered(ping)) !== undefined;

export function siteRoutes({ engine, settings, publisher, stream }: Parts): Route[] {
  const checks = new SharedReads(1, 200);
  const config = Reply.shared({
    loginUrl: settings.SECKILL_LOGIN_URL ?? null,
    userEnvelopeMaxMinor: settings.SECKILL_USER_ENVELOPE_MAX_MINOR ?? null,
    userEnvelopeCurrency: settings.SECKILL_USER_ENVELOPE_CURRENCY ?? null,
  } satisfies SiteConfig);

  async function readiness(): Promise<Reply> {
    const [redis, mysql] = await Promise.all([
      answers(engine.redis.ping()),
      answers(engine.db.raw('SELECT 1')),
    ]);
    // With Redis alone a server still admits buyers, whose orders follow when the rest is back.
    return new Reply(redis ? 200 : 503, {
      ready: redis,
      redis,
      mysql,
      rabbitmq: publisher.link.channel !== undefined,
    });
  }

  return [
    route({
      method: 'get',
      path: '/api/time',
      summary: "The server's clock, for countdowns",
      access: 'public',
      returns: z.object({ now: instant }),
      handle: () => ({ now: iso(Date.now()) }),
    }),
    route({
      method: 'get',
      path: '/api/config',
      summary: 'What the pages need to know of this shop',
      access: 'public',
      returns: SiteConfig,
      handle: () => config,
    }),
    route({
      method: 'get',
      path: '/api/stream',
      summary: 'Server-sent events: `sale` and `campaign`, each with the latest state',
      access: 'public',
      returns: 'text/event-stream',
      handle: ({ response }) => stream.add(response),
    }),
    route({
      method: 'get',
      path: '/healthz',
      summary: 'Whether the process is alive',
      access: 'public',
      returns: z.object({ ok: z.boolean() }),
      handle: () => ({ ok: true }),
    }),
    route({
      method: 'get',
      path: '/readyz',
      summary: 'Which services answer. 503 only when buyers cannot be served',
      access: 'public',
      returns: Readiness,
      statuses: [200, 503],
      handle: () => checks.get('readiness', readiness),
    }),
  ];
}
