import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AdminSale, SaleState } from '../../../core/api/sales.ts';
import { useFormat } from '../../shared/format.ts';
import { Link } from '../../shared/router.tsx';
import { useList, useNavigation, withQuery } from '../load.ts';
import { Filters, useSearch } from '../parts/filters.tsx';
import { PageHead } from '../parts/page.tsx';
import { ListTable } from '../parts/table.tsx';
import { Time } from '../parts/values.tsx';
import { useMay } from '../session.ts';
import { stateChoices, useText } from '../text/text.ts';
import { BulkActions, type Failure, Failures } from './bulk-actions.tsx';
import { Repeat } from './repeat.tsx';
import { SaleBadge, SaleTags, StockMeter } from './sale-summary.tsx';

const STATES: SaleState[] = ['open', 'paused', 'sold_out', 'upcoming', 'ended'];

export function SaleList(): VNode {
  const t = useText();
  const format = useFormat();
  const may = useMay();
  const search = useSearch();
  const { words, state } = search.query;
  const list = useList<AdminSale>(withQuery('/api/admin/sales', { words, state }));
  const listed = list.value?.items ?? [];
  const mayWrite = may('write', 'sales');
  const [ticked, setTicked] = useState<string[]>([]);
  const [failures, setFailures] = useState<Failure[]>([]);
  const [repeated, setRepeated] = useState<AdminSale[]>();
  // Nothing is ever done to a sale that the list does not hold.
  const selected = listed.filter(({ id }) => ticked.includes(id));

  /** What was refused stays selected. */
  function startOver(refused: Failure[] = []): void {
    setTicked(refused.map(({ sale }) => sale.id));
    setFailures(refused);
    setRepeated(undefined);
    list.reload();
  }
  useNavigation(() => startOver());

  if (repeated)
    return <Repeat sales={repeated} onDone={() => startOver()} onClose={() => setRepeated(undefined)} />;
  return (
    <>
      <PageHead title={t.nav.sales}>
        {mayWrite && (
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
      {failures.length > 0 && <Failures failures={failures} />}
      {mayWrite && listed.length > 0 && (
        <div class="actions selection">
          <label class="tick">
            <input
              type="checkbox"
              checked={selected.length === listed.length}
              onChange={({ currentTarget }) =>
                setTicked(currentTarget.checked ? listed.map(({ id }) => id) : [])
              }
            />
            {t.bulk.selectAll(format.count(listed.length))}
          </label>
          {selected.length > 0 && (
            <>
              <strong>{t.bulk.selected(format.count(selected.length))}</strong>
              <button type="button" class="button small" onClick={() => setRepeated(selected)}>
                {t.repeat.label}
              </button>
              <BulkActions sales={selected} onFinished={startOver} />
            </>
          )}
        </div>
      )}
      <ListTable
        list={list}
        empty={words || state ? t.common.noMatch : t.sales.none}
        columns={[
          [
            t.kinds.sale,
            (sale) => (
              <div class="tick">
                {mayWrite && (
                  <input
                    type="checkbox"
                    aria-label={t.bulk.select(sale.id)}
                    checked={ticked.includes(sale.id)}
                    onChange={({ currentTarget }) =>
                      setTicked(
                        currentTarget.checked ? [...ticked, sale.id] : ticked.filter((id) => id !== sale.id),
                      )
                    }
                  />
                )}
                <div>
                  <Link class="name" href={`/admin/sales/${sale.id}`}>
                    {sale.title}
                  </Link>
                  <code class="muted">{sale.id}</code>
                  <SaleTags sale={sale} />
                </div>
              </div>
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
          listed.some(({ reminders }) => reminders > 0) && [
            t.live.reminders,
            ({ reminders }) => format.count(reminders),
            'number',
          ],
          [t.fields.startsAt, (sale) => <Time at={sale.startsAt} />],
        ]}
      />
    </>
  );
}
