import type { VNode } from 'preact';
import type { AdminSale, SaleState } from '../../../core/api/sales.ts';
import { useFormat } from '../../shared/format.ts';
import { Link } from '../../shared/router.tsx';
import { useList, withQuery } from '../load.ts';
import { Filters, useSearch } from '../parts/filters.tsx';
import { PageHead } from '../parts/page.tsx';
import { ListTable } from '../parts/table.tsx';
import { Time } from '../parts/values.tsx';
import { useMay } from '../session.ts';
import { stateChoices, useText } from '../text/text.ts';
import { SaleBadge, SaleTags, StockMeter } from './sale-summary.tsx';

const STATES: SaleState[] = ['open', 'paused', 'sold_out', 'upcoming', 'ended'];

export function SaleList(): VNode {
  const t = useText();
  const format = useFormat();
  const may = useMay();
  const search = useSearch();
  const { words, state } = search.query;
  const list = useList<AdminSale>(withQuery('/api/admin/sales', { words, state }));

  return (
    <>
      <PageHead title={t.nav.sales}>
        {may('write', 'sales') && (
          <>
            <Link class="button small" href="/admin/sales-upload">
              {t.upload.title}
            </Link>
            <Link class="button small primary" href="/admin/sales-new">
              {t.sales.create}
            </Link>
          </>
        )}
      </PageHead>
      <Filters
        search={search}
        filters={[
          { name: 'words', label: t.sales.words },
          { name: 'state', label: t.common.state, choices: stateChoices(t, STATES) },
        ]}
      />
      <ListTable
        list={list}
        empty={words || state ? t.common.noMatch : t.sales.none}
        columns={[
          [
            t.kinds.sale,
            (sale) => (
              <>
                <Link class="name" href={`/admin/sales/${sale.id}`}>
                  {sale.title}
                </Link>
                <code class="muted">{sale.id}</code>
                <SaleTags sale={sale} />
              </>
            ),
            'wide',
          ],
          [t.common.state, (sale) => <SaleBadge sale={sale} />],
          [t.fields.priceMinor, (sale) => format.money(sale.priceMinor, sale.currency), 'number'],
          [
            t.live.sold,
            (sale) => (
              <>
                {format.count(sale.sold)} <span class="muted">/ {format.count(sale.stock)}</span>
                <StockMeter sale={sale} />
              </>
            ),
          ],
          [t.fields.startsAt, (sale) => <Time at={sale.startsAt} />],
        ]}
      />
    </>
  );
}
