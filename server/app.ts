import cors from 'cors';
import express, { type ErrorRequestHandler, type Express } from 'express';
import { Refusal } from '../core/refusal.ts';
import { SettingsError } from '../core/settings.ts';
import type { AddressLimit } from './access/address-limit.ts';
import { apiDocs } from './api-docs.ts';
import type { Dispatcher } from './http/dispatcher.ts';
import { Reply } from './http/reply.ts';
import type { Route } from './http/route.ts';
import { pages } from './pages.ts';
import type { Parts } from './parts.ts';
import { adminCampaignRoutes } from './routes/admin-campaigns.ts';
import { adminEnvelopeRoutes } from './routes/admin-envelopes.ts';
import { adminOrderRoutes } from './routes/admin-orders.ts';
import { adminSaleRoutes } from './routes/admin-sales.ts';
import { adminSystemRoutes } from './routes/admin-system.ts';
import { campaignRoutes } from './routes/campaigns.ts';
import { claimingRoutes } from './routes/claiming.ts';
import { envelopeRoutes } from './routes/envelopes.ts';
import { fairnessRoutes } from './routes/fairness.ts';
import { orderRoutes } from './routes/orders.ts';
import { saleRoutes } from './routes/sales.ts';
import { siteRoutes } from './routes/site.ts';

/** Express tries routes in order, so those that a crowd calls come first. */
const routesOf = (parts: Parts): Route[] => [
  ...claimingRoutes(parts, 'sale'),
  ...saleRoutes(parts),
  ...claimingRoutes(parts, 'envelope'),
  ...fairnessRoutes(parts),
  ...envelopeRoutes(parts),
  ...campaignRoutes(parts),
  ...orderRoutes(parts),
  ...siteRoutes(parts),
  ...adminOrderRoutes(parts),
  ...adminSaleRoutes(parts),
  ...adminEnvelopeRoutes(parts),
  ...adminCampaignRoutes(parts),
  ...adminSystemRoutes(parts),
];

export function createApp(parts: Parts, dispatcher: Dispatcher, addresses: AddressLimit): Express {
  const { SECKILL_TRUST_PROXY: proxies = false, SECKILL_CORS_ORIGINS: origin } = parts.settings;
  const app = express().disable('x-powered-by');
  try {
    app.set('trust proxy', proxies);
  } catch {
    throw new SettingsError('SECKILL_TRUST_PROXY must count the proxies, or list their addresses or subnets');
  }
  if (origin.length > 0) app.use('/api', cors({ origin, exposedHeaders: ['Retry-After'], maxAge: 7200 }));

  const routes = routesOf(parts);
  for (const route of routes) app[route.method](route.path, dispatcher.handlerFor(route));
  app.use(apiDocs(routes), pages());

  app.use(async (request, response) => {
    const refusal = await addresses.count(
      request,
      response,
      new Refusal('not_found', 'There is no such address.'),
    );
    Reply.refusing(refusal).send(response);
  });
  const onError: ErrorRequestHandler = (error: { status?: number }, _request, response, _next) => {
    const malformed = error.status !== undefined && error.status < 500;
    Reply.refusing(
      malformed ? new Refusal('invalid', 'The address or a header is malformed.') : dispatcher.outage(error),
    ).send(response);
  };
  return app.use(onError);
}
