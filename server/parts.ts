import type { RequestHandler } from 'express';
import type { ServerSettings } from '../core/settings.ts';
import type { Admission } from '../engine/admission/admission.ts';
import type { Members } from '../engine/campaigns/members.ts';
import type { Claims } from '../engine/claims/claims.ts';
import type { Engine } from '../engine/engine.ts';
import type { Waitlist } from '../engine/lines/waitlist.ts';
import type { orderActions } from '../engine/orders/actions.ts';
import { refundNotices } from '../engine/payments/refunds.ts';
import type { Publisher } from '../engine/queue/publisher.ts';
import type { Metrics } from './metrics/metrics.ts';
import type { Stream } from './stream.ts';

/** What the routes are built from. `startServer` makes one of each. */
export type Parts = {
  settings: ServerSettings;
  engine: Engine;
  publisher: Publisher;
  claims: Claims;
  admission: Admission;
  waitlist: Waitlist;
  orders: ReturnType<typeof orderActions>;
  refunds: ReturnType<typeof refundNotices>;
  members: Members;
  stream: Stream;
  metrics: Metrics;
  /** Bounds the exports of all kinds together. */
  fewExports: RequestHandler;
};
