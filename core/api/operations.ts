import { z } from 'zod';
import { roles } from '../roles.ts';
import { instant } from './fields.ts';
import { Brand } from './site.ts';

export const SiteConfig = z
  .object({
    loginUrl: z.string().nullable(),
    logoutUrl: z.string().nullable(),
    userEnvelopeMaxMinor: z.int().nullable(),
    userEnvelopeCurrency: z.string().nullable(),
    brand: Brand,
    sendsReminders: z.boolean().describe('Whether the shop takes the event sale.reminder'),
  })
  .meta({ id: 'SiteConfig' });
export type SiteConfig = z.infer<typeof SiteConfig>;

export const Me = z.object({ name: z.string(), role: z.enum(roles) }).meta({ id: 'Operator' });

export const EventType = z.enum([
  'order.created',
  'order.paid',
  'order.cancelled',
  'order.expired',
  'payment.refund_due',
  'payment.refunded',
  'envelope.announced',
  'envelope.share_claimed',
  'envelope.finished',
  'envelope.refunded',
  'sale.opened',
  'sale.sold_out',
  'sale.drawn',
  'sale.ended',
  'sale.reminder',
  'entry.lost',
]);
export type EventType = z.infer<typeof EventType>;

/** A pattern is a type, or ends in a `*` that stands for the rest. */
export const isEventLike = (type: EventType, pattern: string): boolean =>
  pattern.endsWith('*') ? type.startsWith(pattern.slice(0, -1)) : type === pattern;

export const EventStatus = z.enum(['pending', 'retrying', 'delivered', 'failed']);
export type EventStatus = z.infer<typeof EventStatus>;

export const StoredEvent = z
  .object({
    id: z.string().describe('The webhook-id'),
    type: EventType,
    timestamp: instant,
    data: z.record(z.string(), z.unknown()),
    status: EventStatus,
    attempts: z.int(),
    nextAttemptAt: instant.nullable(),
    lastError: z.string().nullable(),
  })
  .meta({ id: 'Event' });
export type StoredEvent = z.infer<typeof StoredEvent>;

/** Counting on would take long, and tell an operator nothing more. */
export const MAX_EVENTS_COUNTED = 10_000;

export const Undelivered = z
  .object({ pending: z.int(), retrying: z.int(), failed: z.int() })
  .describe(`Each is counted up to ${MAX_EVENTS_COUNTED}`)
  .meta({ id: 'Undelivered' });
export type Undelivered = z.infer<typeof Undelivered>;

export const Replayed = z.object({ replayed: z.int() }).meta({ id: 'Replayed' });
export type Replayed = z.infer<typeof Replayed>;

export const SubjectKind = z.enum([
  'sale',
  'envelope',
  'campaign',
  'order',
  'event',
  'key',
  'audience',
  'buyer',
  'site',
]);

export const Change = z
  .object({
    id: z.string(),
    at: instant,
    operator: z.string(),
    action: z.string().describe('Such as create, update, pause, resume, delete, cancel, extend'),
    subject: z
      .string()
      .describe(
        'sale:<id>, envelope:<id>, campaign:<id>, order:<id>, event:<id>, key:<name>, audience:<id>, buyer:<userId>, site:brand',
      ),
    fields: z.record(z.string(), z.object({ from: z.unknown(), to: z.unknown() })),
    currency: z.string().optional().describe('Of the amounts in `fields`, where the history tells it'),
  })
  .meta({ id: 'Change' });
export type Change = z.infer<typeof Change>;

export const Audit = z
  .object({
    ok: z.boolean(),
    drops: z.array(
      z.object({
        id: z.string(),
        kind: z.enum(['sale', 'envelope']),
        ok: z.boolean(),
        problems: z.array(
          z.object({
            check: z.enum([
              'stock',
              'one_per_buyer',
              'money',
              'gate',
              'stuck',
              'line',
              'draw',
              'group',
              'lost',
              'audience',
              'block',
            ]),
            detail: z.string(),
          }),
        ),
      }),
    ),
  })
  .meta({ id: 'Audit' });
export type Audit = z.infer<typeof Audit>;

export const Readiness = z
  .object({ ready: z.boolean(), redis: z.boolean(), mysql: z.boolean(), rabbitmq: z.boolean() })
  .meta({ id: 'Readiness' });
export type Readiness = z.infer<typeof Readiness>;
