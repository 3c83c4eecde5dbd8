import { z } from 'zod';
import { DEFAULT_MAX_ATTEMPTS } from '../drop.ts';
import { type Fault, faultIn } from '../fault.ts';
import { asFault } from './faults.ts';
import {
  amountMinor,
  audienceId,
  currency,
  dropId,
  etag,
  ignoring,
  instant,
  patchOf,
  text,
  webAddress,
} from './fields.ts';

export const MAX_PER_BUYER = 1000;

const Mode = z.enum(['first_come', 'raffle', 'queue']);

export const MAX_EARLY_STARTS = 5;

const EarlyAccess = z
  .array(z.strictObject({ audience: audienceId, startsAt: instant }))
  .max(MAX_EARLY_STARTS);

/** The fields of a sale that an operator sets, each on its own. `SaleInput` adds the rules between them. */
export const SaleFields = z.strictObject({
  title: text(1, 200),
  priceMinor: amountMinor,
  currency,
  stock: z.int().min(0).max(1e9).describe('The total on offer, not what is left'),
  startsAt: instant,
  endsAt: instant,
  description: text(0, 4000).nullish(),
  imageUrl: webAddress.nullish(),
  listPriceMinor: amountMinor.nullish(),
  sku: text(1, 128).nullish(),
  option: text(1, 64).nullish().describe('Its label among the sales of a group, such as EU 42'),
  position: z
    .int()
    .min(0)
    .max(1e6)
    .nullish()
    .describe('Its place among the sales with the same start, lowest first. Those without one come last'),
  visibleAt: instant.nullish().describe('Hidden from buyers until then. Visible at once by default'),
  maxPerBuyer: z.int().min(1).max(MAX_PER_BUYER).default(1),
  admitPerSecond: z.int().min(1).max(1e9).nullish().describe('One limit shared by all servers'),
  payWithinSeconds: z
    .int()
    .min(1)
    .max(30 * 86_400)
    .nullish()
    .describe('Null confirms orders at once. Left out: 900 for a priced sale where a checkout is set'),
  payWithinByDefault: z
    .boolean()
    .optional()
    .describe(
      'True while nobody has chosen payWithinSeconds. Sent beside the window that was shown, it keeps it so',
    ),
  maxAttempts: z
    .int()
    .min(1)
    .max(1000)
    .nullable()
    .default(DEFAULT_MAX_ATTEMPTS)
    .describe('Orders that one buyer may cancel or let expire, in the sale or its group. Null for no limit'),
  groupId: dropId.nullish().describe('A buyer holds one live order across the sales of a group'),
  mode: Mode.default('first_come'),
  waitlist: z.boolean().optional().describe('Left out: true for a raffle, whose runners-up then wait'),
  audience: audienceId.nullish().describe('Only its members may buy, enter or wait'),
  earlyAccess: EarlyAccess.default([]).describe('Earlier starts for some audiences, with first_come'),
  rewardLosses: z
    .boolean()
    .default(false)
    .describe("In the draw, one more chance for each draw lost since the buyer's last win, up to 10 in all"),
  queueOpensAt: instant.nullish().describe('From when a queue takes entries. By default, once it is visible'),
  ordersPerSecond: z.int().min(1).max(1e6).nullish().describe('The pace at which a queue makes orders'),
  challenge: z.boolean().default(false),
  rehearsal: z.boolean().default(false).describe('Unlisted, without events or statement lines; deletable'),
});

/** The fields that mean something in some modes only. */
export const MODES_OF = {
  earlyAccess: ['first_come'],
  rewardLosses: ['raffle', 'queue'],
  queueOpensAt: ['queue'],
  ordersPerSecond: ['queue'],
} as const;

function faultsBetween(sale: z.output<typeof SaleFields>): Fault[] {
  const isBefore = (a: string, b: string): boolean => Date.parse(a) < Date.parse(b);
  const { startsAt, endsAt, visibleAt, earlyAccess, queueOpensAt } = sale;
  const earlier = [
    ...earlyAccess.map((early) => ['earlyAccess', early.startsAt] as const),
    ...(queueOpensAt ? [['queueOpensAt', queueOpensAt] as const] : []),
  ];
  const faults = [
    !isBefore(startsAt, endsAt) && faultIn('endsAt', 'not_after_start'),
    visibleAt && isBefore(startsAt, visibleAt) && faultIn('visibleAt', 'after_start'),
    ...earlier.flatMap(([field, time]) => [
      !isBefore(time, startsAt) && faultIn(field, 'not_before_start'),
      visibleAt && isBefore(time, visibleAt) && faultIn(field, 'before_visible'),
    ]),
    ...Object.entries<readonly string[]>(MODES_OF).map(([field, modes]) => {
      const isSet = [sale[field as keyof typeof MODES_OF]].flat().some(Boolean);
      return isSet && !modes.includes(sale.mode) && faultIn(field, 'only_in_mode', { modes: [...modes] });
    }),
  ];
  return faults.filter((fault) => fault instanceof Object);
}

export const SaleInput = SaleFields.superRefine((sale, context) => {
  for (const { field, code, params } of faultsBetween(sale))
    context.addIssue({ code: 'custom', path: [field as string], message: asFault(code), params });
}).meta({ id: 'SaleInput' });
export type SaleInput = z.output<typeof SaleInput>;

export const SaleState = z.enum(['upcoming', 'open', 'paused', 'sold_out', 'ended']);
export type SaleState = z.infer<typeof SaleState>;

export const Sale = z
  .object({
    id: z.string(),
    title: z.string(),
    description: z.string().nullable(),
    imageUrl: z.string().nullable(),
    priceMinor: z.int(),
    listPriceMinor: z.int().nullable(),
    currency: z.string(),
    stock: z.int(),
    startsAt: instant,
    endsAt: instant,
    maxPerBuyer: z.int(),
    payWithinSeconds: z.int().nullable(),
    groupId: z.string().nullable(),
    option: z.string().nullable(),
    sku: z.string().nullable(),
    position: z.int().nullable(),
    audience: z.string().nullable(),
    earlyAccess: z.array(z.object({ audience: z.string(), startsAt: instant })),
    mode: Mode,
    rewardLosses: z.boolean(),
    queueOpensAt: instant.nullable(),
    ordersPerSecond: z.int().nullable(),
    waitlist: z.boolean(),
    challenge: z.boolean(),
    maxAttempts: z.int().nullable(),
    calledOff: z.boolean(),
    state: SaleState,
    remaining: z.int(),
    unpaid: z.int().describe('Units in unpaid orders, which may still return'),
    waiting: z.int().describe('Buyers in line'),
    wanted: z.int().describe('The units that they ask for'),
    serving: z.int().describe('The highest number in line whose turn has come'),
    entered: z.int().describe('Entries that have no order or place yet'),
    drawn: z
      .int()
      .nullable()
      .describe('Once buyers can read their results, how many entries were in the draw'),
  })
  .meta({ id: 'Sale' });
export type Sale = z.infer<typeof Sale>;

export const AdminSale = Sale.extend({
  visibleAt: instant.nullable(),
  admitPerSecond: z.int().nullable(),
  rehearsal: z.boolean(),
  payWithinByDefault: z.boolean(),
  etag,
  paused: z.boolean(),
  sold: z.int().describe('Units in live orders'),
  queued: z.int().describe('Units of tickets that are not settled yet'),
  paid: z.int().describe('Units in paid orders'),
  reminders: z.int().describe('Buyers who have asked to be reminded'),
}).meta({ id: 'AdminSale' });
export type AdminSale = z.infer<typeof AdminSale>;

export const SalePut = ignoring(
  Object.keys(AdminSale.shape).filter((name) => !(name in SaleFields.shape)),
  SaleInput,
);
export const SalePatch = patchOf(SaleFields);

export const CallOff = z.strictObject({
  cancelPaid: z
    .boolean()
    .default(false)
    .describe('Cancels paid and confirmed orders too. Each payment becomes a refund due'),
});

export const LiveSale = z
  .object({
    at: instant,
    sale: AdminSale,
    requests: z.int().describe('Path and buy calls so far, over all servers'),
    admitted: z.int(),
    refused: z.record(z.string(), z.int()).describe('By refusal code'),
    backlog: z.int().describe('Tickets that are not settled yet'),
  })
  .meta({ id: 'LiveSale' });
export type LiveSale = z.infer<typeof LiveSale>;

export const TakeUp = z
  .object({ paid: z.int(), unpaid: z.int(), expired: z.int(), cancelled: z.int() })
  .describe('Orders, not units')
  .meta({ id: 'TakeUp' });
export type TakeUp = z.infer<typeof TakeUp>;

export const Draw = z
  .object({
    commitment: z.string().describe('SHA-256 of the seed, in hex'),
    seed: z.string().optional(),
    entriesHash: z
      .string()
      .optional()
      .describe(
        'SHA-256 of the sorted entries, joined by line feeds. One with more chances is "<ticket id>:<chances>"',
      ),
    entries: z
      .array(z.string())
      .optional()
      .describe('Ticket ids, best first: ascending by SHA-256 of "<seed>:<entriesHash>:<ticket id>"'),
    chances: z
      .array(z.int())
      .optional()
      .describe(
        'With rewardLosses, those of each entry. Chance k is scored with ":<k>" added, and the lowest counts',
      ),
  })
  .meta({ id: 'Draw' });
export type Draw = z.infer<typeof Draw>;
