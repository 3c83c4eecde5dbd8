import type { VNode } from 'preact';
import type { AdminSale } from '../../../core/api/sales.ts';
import { Badge, Meter } from '../parts/values.tsx';
import { useText } from '../text/text.ts';

/** Also if it is upcoming to its buyers but will not open, or has ended but will not be drawn. */
export const waitsForResume = ({ paused, calledOff, state, mode, drawn }: AdminSale): boolean =>
  paused && !calledOff && (state !== 'ended' || (mode !== 'first_come' && drawn === null));

export function SaleBadge({ sale }: { sale: AdminSale }): VNode {
  if (sale.calledOff) return <Badge state="called_off" />;
  return <Badge state={waitsForResume(sale) ? 'paused' : sale.state} />;
}

/** Where the stock is: settled for good, held until paid for, or on its way to the ledger. */
export function StockMeter({ sale }: { sale: AdminSale }): VNode {
  const parts: [string, number][] = [
    ['--series-green', sale.sold - sale.unpaid],
    ['--series-amber', sale.unpaid],
    ['--series-violet', sale.queued],
  ];
  return <Meter total={sale.stock} parts={parts} />;
}

export function SaleTags({ sale }: { sale: AdminSale }): VNode {
  const t = useText();
  const tags = [
    sale.option,
    sale.mode !== 'first_come' && t.modes[sale.mode],
    sale.audience && t.sales.onlyFor(sale.audience),
    sale.earlyAccess.length > 0 && t.fields.earlyAccess,
    sale.waitlist && t.fields.waitlist,
    sale.challenge && t.fields.challenge,
    sale.groupId && t.sales.sizeOf(sale.groupId),
    sale.rehearsal && t.fields.rehearsal,
  ];
  return <span class="hint">{tags.filter(Boolean).map((tag) => ` · ${tag}`)}</span>;
}
