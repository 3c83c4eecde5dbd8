import type { VNode } from 'preact';
import type { Movement } from '../../../core/api/orders.ts';
import { useFormat } from '../../shared/format.ts';
import { queryOfPage, useList, withQuery } from '../load.ts';
import { startOfDay } from '../local-time.ts';
import { Ask, Export } from '../parts/actions.tsx';
import { Filters } from '../parts/filters.tsx';
import { PageHead } from '../parts/page.tsx';
import { ListTable } from '../parts/table.tsx';
import { useMay, useSession } from '../session.ts';
import { useText } from '../text/text.ts';
import { useMovementColumns } from './movement-columns.tsx';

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

export function Refunds(): VNode {
  const t = useText();
  const may = useMay();
  const columns = useMovementColumns();
  const { from, to, status = 'due' } = queryOfPage();
  const query = { from: startOfDay(from), to: startOfDay(to, 1), status: status === 'all' ? '' : status };
  const list = useList<Movement>(withQuery('/api/admin/refunds', query));

  return (
    <>
      <PageHead title={t.refunds.title} about={t.refunds.about}>
        <Export
          path={withQuery('/api/admin/statement.csv', { ...query, type: 'refund_due' })}
          fileName={`${['refunds', status, from, to].filter(Boolean).join('_')}.csv`}
        />
      </PageHead>
      <Filters
        filters={[
          { name: 'from', label: t.statement.from, type: 'date' },
          { name: 'to', label: t.statement.to, type: 'date' },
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
      <ListTable<Movement>
        list={list}
        empty={status === 'due' ? t.refunds.none : t.common.noMatch}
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
