import type { VNode } from 'preact';
import type { AdminSale, LiveSale } from '../../../core/api/sales.ts';
import { durationOf } from '../../shared/format.ts';
import { Link } from '../../shared/router.tsx';
import { useResource, withQuery } from '../load.ts';
import { Await, PageHead } from '../parts/page.tsx';
import { useMay } from '../session.ts';
import { type Text, useText } from '../text/text.ts';
import { DrawPanel, SizesPanel } from './fairness-panels.tsx';
import { LiveCharts } from './live-charts.tsx';
import { QueuePanel } from './queue-panel.tsx';
import { SaleActions } from './sale-actions.tsx';
import { Figures, Terms, Totals } from './sale-figures.tsx';
import { SaleBadge, SaleTags, waitsForResume } from './sale-summary.tsx';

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

function RelatedPages({ sale, isPublic }: { sale: AdminSale; isPublic: boolean }): VNode {
  const { id } = sale;
  const t = useText();
  const may = useMay();
  return (
    <p class="related">
      {may('read', 'orders') && (
        <Link href={withQuery('/admin/orders', { saleId: id })}>{t.sales.itsOrders}</Link>
      )}
      {may('read', 'orders') && (sale.mode !== 'first_come' || sale.waitlist) && (
        <Link href={withQuery('/admin/entries', { saleId: id })}>{t.sales.itsEntries}</Link>
      )}
      {may('read', 'system') && (
        <>
          <Link href={withQuery('/admin/history', { kind: 'sale', id })}>{t.sales.itsHistory}</Link>
          <Link href={withQuery('/admin/audit', { id })}>{t.sales.itsAudit}</Link>
        </>
      )}
      {isPublic && <a href={`/sales/${id}`}>{t.common.publicPage}</a>}
    </p>
  );
}

function LiveView({ live, reload }: { live: LiveSale; reload: () => void }): VNode {
  const t = useText();
  const may = useMay();
  const { sale } = live;
  // Draws and sizes come from the public API, which knows nothing of a hidden sale.
  const isPublic = !sale.visibleAt || Date.parse(sale.visibleAt) <= Date.parse(live.at);
  const about = (
    <>
      <SaleBadge sale={sale} /> {countdown(t, live)}
      <code>{sale.id}</code>
      <SaleTags sale={sale} />
    </>
  );
  return (
    <>
      <PageHead title={sale.title} about={about} back={['/admin/sales', t.nav.sales]}>
        {may('write', 'sales') && <SaleActions live={live} onDone={reload} />}
      </PageHead>
      <RelatedPages sale={sale} isPublic={isPublic} />
      {sale.calledOff && <p class="notice">{t.callOff.final}</p>}
      {waitsForResume(sale) && (
        <p class="notice warn">
          {sale.state === 'upcoming' && sale.mode !== 'queue'
            ? t.sales.pausedBeforeStart
            : t.sales.paused[sale.mode]}
        </p>
      )}
      <Figures live={live} />
      {sale.mode === 'queue' && <QueuePanel sale={sale} />}
      <LiveCharts live={live} />
      <div class="panels">
        <Totals live={live} />
        <Terms sale={sale} />
        {isPublic && sale.mode !== 'first_come' && <DrawPanel sale={sale} />}
        {isPublic && sale.groupId && <SizesPanel groupId={sale.groupId} />}
      </div>
    </>
  );
}

export function SalePage({ id }: { id: string }): VNode {
  const loaded = useResource<LiveSale>(`/api/admin/sales/${id}/live`, { refreshMs: REFRESH_MS });
  return <Await loaded={loaded}>{(live) => <LiveView live={live} reload={loaded.reload} />}</Await>;
}
