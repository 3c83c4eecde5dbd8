import { z } from 'zod';
import { dropId, pageOf, rowId, text } from '../../core/api/fields.ts';
import {
  Audit,
  Change,
  EventStatus,
  Me,
  Replayed,
  StoredEvent,
  SubjectKind,
  Undelivered,
} from '../../core/api/operations.ts';
import { audit } from '../../engine/audit/audit.ts';
import { findEvents, replayEvent, replayEvents, undeliveredEvents } from '../../engine/events/events.ts';
import { readHistory } from '../../engine/operators/history.ts';
import { atMost } from '../http/middleware.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { afterNumber, afterRow, ByRowId } from './inputs.ts';

/** Each reads every row, on a connection of its own. */
const AUDITS_AT_ONCE = 2;

/** In the order of a replay: an event that has failed is retrying once its replay fails too. */
const Failing = z.enum(['retrying', 'failed']);

const access = { area: 'system' } as const;

export const adminSystemRoutes = ({ engine, metrics }: Parts): Route[] => [
  route({
    method: 'get',
    path: '/api/admin/me',
    summary: 'The name and role of your key',
    access: { area: 'console' },
    returns: Me,
    handle: async ({ who }) => who,
  }),

  route({
    method: 'get',
    path: '/api/admin/events',
    summary: 'Webhook events, newest first',
    access,
    query: z.object({
      status: EventStatus.optional(),
      orderId: rowId.optional().describe('Finds no event that release 0.1.0 made'),
      after: afterRow,
    }),
    returns: pageOf(StoredEvent),
    handle: ({ query }) => findEvents(engine, query),
  }),

  route({
    method: 'get',
    path: '/api/admin/events/counts',
    summary: 'How many events are not delivered, by status',
    access,
    returns: Undelivered,
    handle: () => undeliveredEvents(engine),
  }),

  route({
    method: 'post',
    path: '/api/admin/events/replay',
    summary: 'Send every event that is retrying or has failed again now',
    access,
    body: z.strictObject({ status: Failing.optional().describe('Only those of this status') }),
    returns: Replayed,
    slow: true,
    use: [atMost(1)],
    handle: ({ body: { status }, who }) =>
      replayEvents(engine, who.name, status ? [status] : Failing.options),
  }),

  route({
    method: 'post',
    path: '/api/admin/events/:id/replay',
    summary: 'Send an event again, under the same id',
    access,
    params: ByRowId,
    returns: StoredEvent,
    handle: ({ params, who }) => replayEvent(engine, who.name, params.id),
  }),

  route({
    method: 'get',
    path: '/api/admin/changes',
    summary: 'Who changed what and when, newest first',
    access,
    query: z.object({
      subject: text(1, 140).optional(),
      kind: SubjectKind.optional(),
      id: text(1, 128).optional().describe('Of a subject of any kind, in place of `subject`'),
      operator: text(1, 64).optional().describe("A key's name"),
      after: afterNumber.describe('With `kind` or `operator`, even an empty page may have a `next`'),
    }),
    returns: pageOf(Change),
    handle: ({ query }) => readHistory(engine, query),
  }),

  route({
    method: 'get',
    path: '/api/admin/audit',
    summary: 'Check the promises, for every drop or for one id',
    access,
    query: z.object({ id: dropId.optional() }),
    returns: Audit,
    slow: true,
    use: [atMost(AUDITS_AT_ONCE)],
    handle: ({ query }) => audit(engine, query.id),
  }),

  route({
    method: 'get',
    path: '/metrics',
    summary: 'Prometheus metrics of every server and worker, whichever server answers',
    access: { area: 'metrics', evenWithoutMysql: true },
    returns: 'text/plain',
    slow: true,
    handle: ({ response }) => metrics.send(response),
  }),
];
