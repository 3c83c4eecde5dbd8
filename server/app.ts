import express, { type Express, type RequestHandler, type Response } from 'express';
import { groupBy, unique } from '../core/collections.ts';
import { noSuch, Refusal } from '../core/refusal.ts';
import { SettingsError } from '../core/settings.ts';
import { previewOf } from '../engine/storefront/previews.ts';
import type { Guards } from './access/guards.ts';
import { apiDocs, docsAddresses } from './api-docs.ts';
import { type Entrance, Front } from './front.ts';
import { Calls, newLocals } from './http/calls.ts';
import type { Site } from './http/listener.ts';
import { middlewareOf } from './http/middleware.ts';
import type { Route } from './http/route.ts';
import type { Answers } from './metrics/answers.ts';
import { pageAddresses, pages } from './pages.ts';
import type { Parts } from './parts.ts';
import { adminAudienceRoutes } from './routes/admin-audiences.ts';
import { adminCampaignRoutes } from './routes/admin-campaigns.ts';
import { adminEntrantRoutes } from './routes/admin-entrants.ts';
import { adminEnvelopeRoutes } from './routes/admin-envelopes.ts';
import { adminOrderRoutes } from './routes/admin-orders.ts';
import { adminSaleRoutes } from './routes/admin-sales.ts';
import { adminSystemRoutes } from './routes/admin-system.ts';
import { campaignRoutes } from './routes/campaigns.ts';
import { claimingRoutes } from './routes/claiming.ts';
import { codeRoutes } from './routes/codes.ts';
import { drawRoutes } from './routes/draws.ts';
import { envelopeRoutes } from './routes/envelopes.ts';
import { lineRoutes } from './routes/lines.ts';
import { orderRoutes } from './routes/orders.ts';
import { ownRoutes } from './routes/own.ts';
import { reminderRoutes } from './routes/reminders.ts';
import { saleRoutes } from './routes/sales.ts';
import { siteRoutes } from './routes/site.ts';

/** Express tries routes in order, so those that a crowd calls come first. */
const routesOf = (parts: Parts): Route[] => [
  ...claimingRoutes(parts, 'sale'),
  ...saleRoutes(parts),
  ...claimingRoutes(parts, 'envelope'),
  ...ownRoutes(parts),
  ...lineRoutes(parts),
  ...drawRoutes(parts),
  ...codeRoutes(parts),
  ...reminderRoutes(parts),
  ...envelopeRoutes(parts),
  ...campaignRoutes(parts),
  ...orderRoutes(parts),
  ...siteRoutes(parts),
  ...adminOrderRoutes(parts),
  ...adminSaleRoutes(parts),
  ...adminEntrantRoutes(parts),
  ...adminAudienceRoutes(parts),
  ...adminEnvelopeRoutes(parts),
  ...adminCampaignRoutes(parts),
  ...adminSystemRoutes(parts),
];

/** Comes after the routes, so it meets only the methods that none of them takes. */
function refuseOtherMethods(methods: string[]): RequestHandler {
  const allowed = unique([...methods, ...(methods.includes('GET') ? ['HEAD'] : []), 'OPTIONS']);
  return (request, response, next) => {
    // A page that is not built is left to the 404.
    if (request.method !== 'OPTIONS' && allowed.includes(request.method)) return next();
    response.set('allow', allowed.join(', '));
    if (request.method === 'OPTIONS') response.sendStatus(204);
    else next(new Refusal('method_not_allowed'));
  };
}

export function trustProxies(app: Express, { SECKILL_TRUST_PROXY: proxies }: Parts['settings']): void {
  try {
    app.set('trust proxy', proxies ?? false);
  } catch {
    throw new SettingsError('SECKILL_TRUST_PROXY must count the proxies, or list their addresses or subnets');
  }
}

function createApp(routes: Route[], { settings, engine }: Parts, calls: Calls, guards: Guards): Express {
  const app = express().disable('x-powered-by');
  trustProxies(app, settings);

  for (const route of routes) app[route.method](route.path, middlewareOf(route, calls, guards));
  for (const [path, same] of groupBy(routes, (route) => route.path)) {
    app.all(path, refuseOtherMethods(same.map(({ method }) => method.toUpperCase())));
  }
  app.all([...pageAddresses, ...docsAddresses], refuseOtherMethods(['GET']));
  const built = pages({
    brand: () => engine.shop.state.brand,
    preview: (kind, id) => previewOf(engine, kind, id),
  });
  app.use(apiDocs(routes), built, (_request, _response, next) => next(noSuch('address')));
  return app.use(guards.addresses.countFailures, calls.onError);
}

function entranceOf(route: Route, answers: Answers): Entrance {
  return {
    method: route.method.toUpperCase(),
    // As Express matches: in any case, and with or without a last slash.
    url: new RegExp(`^${route.path.replace(/:(\w+)/g, '(?<$1>[^/?]+)')}/?(\\?|$)`, 'i'),
    onShed(params): void {
      answers.count(route, 'unavailable', 0);
      route.onShed?.(params);
    },
  };
}

/** The front, with Express behind it. */
export function createSite(parts: Parts, guards: Guards): Site {
  const { answers } = parts.metrics;
  const routes = routesOf(parts);
  const front = new Front();
  const calls = new Calls(front, answers, parts.engine.log);
  const app = createApp(routes, parts, calls, guards);
  const listeners = front.before(
    (request, response, startedAt) => {
      (response as Response).locals = newLocals(startedAt);
      void app(request, response);
    },
    {
      entrances: routes.filter((route) => 'onShed' in route).map((route) => entranceOf(route, answers)),
      origins: parts.settings.SECKILL_CORS_ORIGINS,
      isBusy: () => calls.deadlines.open > 0,
    },
  );
  return { app, ...listeners };
}
