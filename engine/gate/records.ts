// How tickets and rows are written in a gate. Each record is a mark, the 21 characters of the id, and a
// JSON list. The scripts read the mark, the id and the list's first number, through layout.lua.
import { type Claim, type Holder, isLive, type Ticket } from '../../core/claim.ts';
import { ID_LENGTH } from '../../core/ids.ts';
import { toClaim, toClaimRow } from '../../db/claims.ts';

const PENDING = '?';
const LIVE = '+';
const IN_LINE = '#';
const OVER = '-';

export type PendingTicket = Ticket & { admittedAt: number };

export const idOf = (record: string): string => record.slice(1, ID_LENGTH + 1);
export const isPending = (record: string): boolean => record[0] === PENDING;
export const isRow = (record: string): boolean => [LIVE, IN_LINE, OVER].includes(record[0] as string);

export const encodeTicket = (ticket: Ticket, units: number, now: number): string =>
  PENDING + ticket.id + JSON.stringify([units, ticket.quantity, now, ticket.name]);

export function decodeTicket(record: string, holder: Holder): PendingTicket {
  const [, quantity, admittedAt, name] = JSON.parse(record.slice(ID_LENGTH + 1));
  return { id: idOf(record), ...holder, name, quantity, admittedAt };
}

export function encodeRow(claim: Claim): string {
  const { position, status, quantity, amountMinor, version, createdAt, payBy, reason, paidAt, reference } =
    toClaimRow(claim);
  const mark = status === 'waiting' ? IN_LINE : isLive(claim) ? LIVE : OVER;
  const fields = [
    position,
    status,
    quantity,
    amountMinor,
    version,
    createdAt,
    payBy,
    reason,
    paidAt,
    reference,
  ];
  return mark + claim.id + JSON.stringify(fields);
}

/** The fields that no result shows are not kept in the gate. */
export function decodeRow(record: string, { dropId, userId }: Holder): Claim {
  const [position, status, quantity, amountMinor, version, createdAt, payBy, reason, paidAt, reference] =
    JSON.parse(record.slice(ID_LENGTH + 1));
  const id = idOf(record);
  return toClaim({
    id,
    dropId,
    userId,
    name: null,
    quantity,
    status,
    reason,
    amountMinor,
    position,
    payBy,
    extensions: 0,
    paidAt,
    reference,
    version,
    createdAt,
  });
}
