import type { VNode } from 'preact';
import type { Movement } from '../../../core/api/orders.ts';
import { useFormat } from '../../shared/format.ts';
import { type Query, useList, withQuery } from '../load.ts';
import { Ask, Export } from '../parts/actions.tsx';
import { Filters, useSearch } from '../parts/filters.tsx';
import { PageHead } from '../parts/page.tsx';
import { ListTable } from '../parts/table.tsx';
import { useMay, useSession } from '../session.ts';
import { useText } from '../text/text.ts';
import { useMovementColumns } from './movement-columns.tsx';
import { faultOfPeriod, periodFilters, periodOf } from './period.ts';
import { Totals } from './totals.tsx';

function MarkDone({ refund, onDone }: { refund: Movement; onDone: () => void }): VNode {
  const text = useText().refunds;
  const format = useFormat();
  const { api } = useSession();
  return (
    <Ask
      label={text.markDone}
      about={text.markDoneAbout(format.money(refund.amountMinor, refund.currency), refund.userId)}
      fields={[{ name: 'reference', kind: 'text', required: true, hint: text.reference }]}
      done={text.marked}
      run={(body) => api.call('POST', `/api/admin/refunds/${refund.id}/done`, { body })}
      onDone={onDone}
    />
  );
}

const refundsOf = ({ status = 'due', ...period }: Query): Query => ({
  ...periodOf(period),
  status: status === 'all' ? undefined : status,
});

export function Refunds(): VNode {
  const t = useText();
  const may = useMay();
  const columns = useMovementColumns();
  const search = useSearch();
  const { query, typed } = search;
  const list = useList<Movement>(withQuery('/api/admin/refunds', refundsOf(query)));
  const none = refundsOf(query).status === 'due' ? t.refunds.none : t.common.noMatch;

  return (
    <>
      <PageHead title={t.refunds.title} about={t.refunds.about}>
        <Export
          path="/api/admin/statement.csv"
          query={{ ...refundsOf(typed), type: 'refund_due' }}
          search={search}
          name={['refunds', typed.status ?? 'due', typed.from, typed.to]}
        />
      </PageHead>
      <Filters
        search={search}
        filters={[
          ...periodFilters(t),
          {
            name: 'status',
            label: t.fields.status,
            choices: [
              ['due', t.states.refund_due],
              ['done', t.states.refunded],
              ['all', t.common.all],
            ],
          },
        ]}
      />
      <Totals query={{ ...periodOf(query), type: 'refund_due' }} />
      <ListTable<Movement>
        list={list}
        empty={faultOfPeriod(t, query) ?? none}
        columns={[
          ...columns,
          may('write', 'orders') && [
            t.common.action,
            (refund) => !refund.refundedAt && <MarkDone refund={refund} onDone={list.reload} />,
            'action',
          ],
        ]}
      />
    </>
  );
}
