import { z } from 'zod';
import { DROP_ID, rowId, text, userId } from '../../core/api/fields.ts';
import { MAX_PER_BUYER } from '../../core/api/sales.ts';
import type { Ticket } from '../../core/claim.ts';

export const TICKETS_PER_MESSAGE = 1000;
const MAX_MESSAGE_BYTES = 2 * 1024 * 1024;

const dropId = z.string().regex(new RegExp(`^(sale|envelope):${DROP_ID.source.slice(1)}`));

/**
 * A message is a JSON list of tickets. One that is vouched for ends in a 1, which release 0.1.0 cannot read and
 * never meets, since it has no audiences. Any other change to this form needs a new queue name.
 */
const Message = z
  .array(
    z.tuple([
      rowId,
      dropId,
      userId,
      z.int().min(1).max(MAX_PER_BUYER),
      text(0, 64).nullable(),
      z.literal(1).optional(),
    ]),
  )
  .max(TICKETS_PER_MESSAGE);

const listOf = ({ id, dropId, userId, quantity, name, vouched }: Ticket): unknown[] =>
  vouched ? [id, dropId, userId, quantity, name, 1] : [id, dropId, userId, quantity, name];

export const encodeMessage = (tickets: Ticket[]): Buffer => Buffer.from(JSON.stringify(tickets.map(listOf)));

/** Undefined if the message is unreadable. */
export function decodeMessage(content: Buffer): Ticket[] | undefined {
  if (content.length > MAX_MESSAGE_BYTES) return undefined;
  try {
    const tickets = Message.parse(JSON.parse(content.toString()));
    return tickets.map(([id, dropId, userId, quantity, name, vouched]) => ({
      id,
      dropId,
      userId,
      quantity,
      name,
      vouched: vouched === 1,
    }));
  } catch {
    return undefined;
  }
}
