import type { VNode } from 'preact';
import type { AdminSale } from '../../../core/api/sales.ts';
import { Badge, Meter } from '../parts/values.tsx';
import { useText } from '../text/text.ts';

export function SaleBadge({ sale }: { sale: AdminSale }): VNode {
  if (sale.calledOff) return <Badge state="called_off" />;
  // It is upcoming to its buyers, but will not open.
  return <Badge state={sale.paused && sale.state === 'upcoming' ? 'paused' : sale.state} />;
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
    sale.mode === 'raffle' && t.modes.raffle,
    sale.waitlist && t.fields.waitlist,
    sale.challenge && t.fields.challenge,
    sale.groupId && t.sales.sizeOf(sale.groupId),
    sale.rehearsal && t.fields.rehearsal,
  ];
  return <span class="hint">{tags.filter(Boolean).map((tag) => ` · ${tag}`)}</span>;
}
