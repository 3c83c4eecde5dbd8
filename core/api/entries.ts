import { z } from 'zod';
import { instant, refusalCode } from './fields.ts';
import { OrderStatus } from './orders.ts';

export const Entry = z
  .object({
    ticketId: z.string(),
    quantity: z.int(),
    chances: z.int().describe('Final once it is drawn. Someone who came late to a queue has none'),
    rank: z.int().nullable().describe('Its number in the draw or the line, from 1'),
  })
  .meta({ id: 'Entry' });
export type Entry = z.infer<typeof Entry>;

export const EntryOutcome = z.enum(['entered', 'waiting', 'left', 'rejected', ...OrderStatus.options]);
export type EntryOutcome = z.infer<typeof EntryOutcome>;

export const AdminEntry = Entry.extend({
  userId: z.string(),
  name: z.string().nullable(),
  outcome: EntryOutcome.describe("For someone whose turn has come, their order's status"),
  reason: refusalCode.nullable(),
  createdAt: instant,
}).meta({ id: 'AdminEntry' });
export type AdminEntry = z.infer<typeof AdminEntry>;

/** An entry's rank, or 0, and its id. */
export const ENTRY_CURSOR = /^(\d{1,10})\.([a-z0-9]{21})$/;
