import { z } from 'zod';
import { instant } from '../../core/api/fields.ts';
import { Readiness, SiteConfig } from '../../core/api/operations.ts';
import { Brand, BrandInput } from '../../core/api/site.ts';
import { iso } from '../../core/time.ts';
import { readReadiness } from '../../engine/monitoring/vitals.ts';
import { SharedReads } from '../../engine/shared-reads.ts';
import { saveBrand } from '../../engine/storefront/brand.ts';
import { Reply } from '../http/reply.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';

export function siteRoutes({ engine, settings, publisher, stream }: Parts): Route[] {
  const checks = new SharedReads(1, 200);
  const config = (): SiteConfig => ({
    loginUrl: settings.SECKILL_LOGIN_URL ?? null,
    logoutUrl: settings.SECKILL_LOGOUT_URL ?? null,
    userEnvelopeMaxMinor: settings.SECKILL_USER_ENVELOPE_MAX_MINOR ?? null,
    userEnvelopeCurrency: settings.SECKILL_USER_ENVELOPE_CURRENCY ?? null,
    brand: engine.shop.state.brand,
    sendsReminders: engine.shop.state.takes('sale.reminder'),
  });

  async function readiness(): Promise<Reply> {
    const found = await readReadiness(engine, publisher);
    return new Reply(found.ready ? 200 : 503, found);
  }

  return [
    route({
      method: 'get',
      path: '/api/time',
      summary: "The server's clock, for countdowns",
      access: 'public',
      returns: z.object({ now: instant }),
      handle: async () => ({ now: iso(Date.now()) }),
    }),
    route({
      method: 'get',
      path: '/api/config',
      summary: 'What the pages need to know of this shop',
      access: 'public',
      returns: SiteConfig,
      handle: async () => Reply.shared(config()),
    }),
    route({
      method: 'get',
      path: '/api/admin/site',
      summary: "The shop's name, logo, colour and links",
      access: { area: 'sales' },
      returns: Brand,
      handle: async () => (await engine.shop.read()).brand,
    }),
    route({
      method: 'put',
      path: '/api/admin/site',
      summary: 'Set them for the buyer pages. What is left out is removed',
      access: { area: 'sales' },
      body: BrandInput,
      returns: Brand,
      handle: ({ who, body }) => saveBrand(engine, who.name, body),
    }),
    route({
      method: 'get',
      path: '/api/stream',
      summary:
        'Server-sent events: the latest state of sales and campaigns, and with a token when to read your own',
      access: { limit: 'read', optional: true },
      returns: 'text/event-stream',
      handle: async ({ response, who }) => stream.add(response, who?.userId),
    }),
    route({
      method: 'get',
      path: '/healthz',
      summary: 'Whether the process is alive',
      access: 'public',
      returns: z.object({ ok: z.boolean() }),
      handle: async () => ({ ok: true }),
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
