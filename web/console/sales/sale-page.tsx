import type { VNode } from 'preact';
import type { AdminSale, LiveSale } from '../../../core/api/sales.ts';
import { durationOf, useFormat } from '../../shared/format.ts';
import { Link } from '../../shared/router.tsx';
import { useResource, withQuery } from '../load.ts';
import { labelOf, type Text, useText } from '../messages/text.ts';
import { Await, Facts, PageHead, Panel } from '../parts/page.tsx';
import { Badge, Time } from '../parts/values.tsx';
import { useMay } from '../session.ts';
import { DrawPanel, SizesPanel } from './fairness-panels.tsx';
import { LiveCharts, refusedInAll } from './live-charts.tsx';
import { SaleActions } from './sale-actions.tsx';
import { SaleTags, StockMeter } from './sale-summary.tsx';

const REFRESH_MS = 1000;

/** On the server's clock. */
function countdown(t: Text, { sale, at }: LiveSale): string {
  const [startsInMs, endsInMs] = [
    Date.parse(sale.startsAt) - Date.parse(at),
    Date.parse(sale.endsAt) - Date.parse(at),
  ];
  if (endsInMs <= 0) return '';
  const { days, hours, minutes, seconds } = durationOf(startsInMs > 0 ? startsInMs : endsInMs);
  const left = `${days > 0 ? t.live.days(days) : ''}${hours}:${minutes}:${seconds}`;
  return `${startsInMs > 0 ? t.live.startsIn(left) : t.live.endsIn(left)} · `;
}

function Figures({ live }: { live: LiveSale }): VNode {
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
          [t.live.entries, sale.mode === 'raffle' && count(live.admitted)],
          [t.live.sold, count(sale.sold)],
          [t.live.paid, takesPayment && count(sale.paid)],
          [t.live.unpaid, takesPayment && count(sale.unpaid)],
          [t.live.waiting, sale.waitlist && count(sale.waiting)],
          [t.live.backlog, count(live.backlog)],
          [t.live.takings, takesPayment && money(sale.paid * sale.priceMinor, sale.currency)],
        ]}
      />
      <StockMeter sale={sale} />
    </div>
  );
}

function Totals({ live }: { live: LiveSale }): VNode {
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

function Terms({ sale }: { sale: AdminSale }): VNode {
  const t = useText();
  const { count, money } = useFormat();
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
          [t.fields.visibleAt, sale.visibleAt && <Time at={sale.visibleAt} />],
          [t.fields.startsAt, <Time at={sale.startsAt} />],
          [t.fields.endsAt, <Time at={sale.endsAt} />],
          [t.fields.mode, t.modes[sale.mode]],
          [t.fields.maxPerBuyer, count(sale.maxPerBuyer)],
          [
            t.fields.payWithinSeconds,
            sale.payWithinSeconds ? count(sale.payWithinSeconds) : t.sales.noPayment,
          ],
          [t.fields.admitPerSecond, sale.admitPerSecond && count(sale.admitPerSecond)],
        ]}
      />
    </Panel>
  );
}

export function SalePage({ id }: { id: string }): VNode {
  const t = useText();
  const may = useMay();
  const loaded = useResource<LiveSale>(`/api/admin/sales/${id}/live`, { refreshMs: REFRESH_MS });
  return (
    <Await loaded={loaded}>
      {(live) => {
        const { sale } = live;
        // Draws and sizes come from the public API, which knows nothing of a hidden sale.
        const isPublic = !sale.visibleAt || Date.parse(sale.visibleAt) <= Date.parse(live.at);
        const about = (
          <>
            <Badge state={sale.state} /> {countdown(t, live)}
            <code>{id}</code>
            <SaleTags sale={sale} />
          </>
        );
        return (
          <>
            <PageHead title={sale.title} about={about} back={['/admin/sales', t.nav.sales]}>
              {may('write', 'sales') && <SaleActions sale={sale} onDone={loaded.reload} />}
            </PageHead>
            <Figures live={live} />
            <LiveCharts live={live} />
            <div class="panels">
              <Totals live={live} />
              <Terms sale={sale} />
              {isPublic && sale.mode === 'raffle' && <DrawPanel sale={sale} />}
              {isPublic && sale.groupId && <SizesPanel groupId={sale.groupId} />}
            </div>
            <div class="actions">
              {may('read', 'orders') && (
                <Link class="button small" href={withQuery('/admin/orders', { saleId: id })}>
                  {t.sales.itsOrders}
                </Link>
              )}
              {may('read', 'system') && (
                <>
                  <Link class="button small" href={withQuery('/admin/history', { kind: 'sale', id })}>
                    {t.sales.itsHistory}
                  </Link>
                  <Link class="button small" href={withQuery('/admin/audit', { id })}>
                    {t.sales.itsAudit}
                  </Link>
                </>
              )}
              {isPublic && (
                <a class="button small" href={`/sales/${id}`}>
                  {t.common.publicPage}
                </a>
              )}
            </div>
          </>
        );
      }}
    </Await>
  );
}
