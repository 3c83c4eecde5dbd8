import type { VNode } from 'preact';
import type { AdminSale, LiveSale } from '../../../core/api/sales.ts';
import { useFormat } from '../../shared/format.ts';
import { Facts, Panel } from '../parts/page.tsx';
import { EarlyAccess, periodFacts, Reference, Time } from '../parts/values.tsx';
import { labelOf, useText } from '../text/text.ts';
import { refusedInAll } from './live-charts.tsx';
import { StockMeter } from './sale-summary.tsx';

export function Figures({ live }: { live: LiveSale }): VNode {
  const t = useText();
  const { count, money } = useFormat();
  const { sale } = live;
  const takesPayment = sale.payWithinSeconds !== null || sale.paid + sale.unpaid > 0;
  return (
    <div class="card panel">
      <Facts
        look="figures"
        facts={[
          [
            t.live.left,
            <>
              {count(sale.remaining)} <small>/ {count(sale.stock)}</small>
            </>,
          ],
          [t.live.entries, sale.mode === 'raffle' && count(sale.drawn ?? sale.entered)],
          [t.live.reminders, (sale.state === 'upcoming' || sale.reminders > 0) && count(sale.reminders)],
          [t.live.sold, count(sale.sold)],
          [t.live.paid, takesPayment && count(sale.paid)],
          [t.live.unpaid, takesPayment && count(sale.unpaid)],
          [t.live.waiting, sale.waitlist && sale.mode !== 'queue' && count(sale.waiting)],
          [t.live.backlog, count(live.backlog)],
          [t.live.takings, takesPayment && money(sale.paid * sale.priceMinor, sale.currency)],
        ]}
      />
      <StockMeter sale={sale} />
    </div>
  );
}

export function Totals({ live }: { live: LiveSale }): VNode {
  const t = useText();
  const { count } = useFormat();
  const reasons = Object.entries(live.refused).sort(([, a], [, b]) => b - a);
  return (
    <Panel title={t.live.totals}>
      <Facts
        facts={[
          [t.live.requests, count(live.requests)],
          [t.live.admitted, count(live.admitted)],
          [t.live.refused, count(refusedInAll(live))],
          ...reasons.map(([reason, calls]): [string, string] => [
            `– ${labelOf(t.reasons, reason)}`,
            count(calls),
          ]),
        ]}
      />
    </Panel>
  );
}

export function Terms({ sale }: { sale: AdminSale }): VNode {
  const t = useText();
  const { count, money } = useFormat();
  const payWithin = sale.payWithinSeconds ? count(sale.payWithinSeconds) : t.sales.noPayment;
  return (
    <Panel title={t.common.terms}>
      <Facts
        facts={[
          [t.fields.priceMinor, money(sale.priceMinor, sale.currency)],
          [
            t.fields.listPriceMinor,
            sale.listPriceMinor !== null && money(sale.listPriceMinor, sale.currency),
          ],
          [t.fields.sku, sale.sku],
          [t.fields.position, sale.position],
          [t.fields.visibleAt, sale.visibleAt && <Time at={sale.visibleAt} />],
          [t.fields.queueOpensAt, sale.queueOpensAt && <Time at={sale.queueOpensAt} />],
          [t.fields.earlyAccess, sale.earlyAccess.length > 0 && <EarlyAccess starts={sale.earlyAccess} />],
          ...periodFacts(t, sale, sale.calledOff),
          [t.fields.audience, sale.audience && <Reference kind="audience" id={sale.audience} />],
          [t.fields.mode, t.modes[sale.mode]],
          [t.fields.rewardLosses, sale.rewardLosses && t.common.yes],
          [t.fields.maxPerBuyer, count(sale.maxPerBuyer)],
          [t.fields.maxAttempts, sale.maxAttempts === null ? t.common.noLimit : count(sale.maxAttempts)],
          [t.fields.payWithinSeconds, sale.payWithinByDefault ? t.sales.byDefault(payWithin) : payWithin],
          [t.fields.admitPerSecond, sale.admitPerSecond && count(sale.admitPerSecond)],
        ]}
      />
    </Panel>
  );
}
