import type { ServerSettings } from '../core/settings.ts';
import type { Challenges } from '../engine/claiming/challenges.ts';
import type { Claims } from '../engine/claiming/claims.ts';
import type { Engine } from '../engine/engine.ts';
import type { orderActions } from '../engine/orders.ts';
import type { Publisher } from '../engine/queue/publisher.ts';
import type { Metrics } from './metrics/metrics.ts';
import type { SharedReads } from './shared-reads.ts';
import type { Stream } from './stream.ts';

/** What the routes are built from. `startServer` makes one of each. */
export type Parts = {
  settings: ServerSettings;
  engine: Engine;
  publisher: Publisher;
  claims: Claims;
  challenges: Challenges;
  orders: ReturnType<typeof orderActions>;
  reads: SharedReads;
  stream: Stream;
  metrics: Metrics;
};
