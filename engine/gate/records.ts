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

export function encodeTicket({ id, quantity, name, vouched }: Ticket, units: number, now: number): string {
  const fields = [units, quantity, now, name];
  if (vouched) fields.push(1);
  return PENDING + id + JSON.stringify(fields);
}

export function decodeTicket(record: string, holder: Holder): PendingTicket {
  const [, quantity, admittedAt, name, vouched] = JSON.parse(record.slice(ID_LENGTH + 1));
  return { id: idOf(record), ...holder, name, quantity, admittedAt, vouched: vouched === 1 };
}

export function encodeRow(claim: Claim): string {
  const row = toClaimRow(claim);
  const mark = row.status === 'waiting' ? IN_LINE : isLive(claim) ? LIVE : OVER;
  const fields = [
    row.position,
    row.status,
    row.quantity,
    row.amountMinor,
    row.version,
    row.createdAt,
    row.payBy,
    row.reason,
    row.paidAt,
    row.reference,
  ];
  // Few rows have any of these, and a gate may hold a million rows.
  const hasTurn = row.chances !== 1 || row.vouched + row.waited > 0;
  const hasMoney = row.chargedMinor !== null || row.refundDueMinor + row.refundDoneMinor > 0;
  if (hasTurn || hasMoney || row.extensions > 0 || row.minQuantity > 1)
    fields.push(row.chargedMinor, row.refundDueMinor, row.refundDoneMinor, row.extensions, row.minQuantity);
  if (hasTurn) fields.push(row.chances, row.vouched, row.waited);
  return mark + claim.id + JSON.stringify(fields);
}

/** A buyer's name and the shop's metadata are not kept in the gate. */
export function decodeRow(record: string, { dropId, userId }: Holder): Claim {
  const [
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
    chargedMinor = null,
    refundDueMinor = 0,
    refundDoneMinor = 0,
    extensions = 0,
    minQuantity = 1,
    chances = 1,
    vouched = 0,
    waited = 0,
  ] = JSON.parse(record.slice(ID_LENGTH + 1));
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
    extensions,
    chargedMinor,
    metadata: null,
    refundDueMinor,
    refundDoneMinor,
    minQuantity,
    chances,
    vouched,
    waited,
    paidAt,
    reference,
    version,
    createdAt,
  });
}
