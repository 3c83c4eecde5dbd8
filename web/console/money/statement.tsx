import type { VNode } from 'preact';
import type { Movement } from '../../../core/api/orders.ts';
import { queryOfPage, useList, withQuery } from '../load.ts';
import { startOfDay } from '../local-time.ts';
import { Export } from '../parts/actions.tsx';
import { Filters } from '../parts/filters.tsx';
import { PageHead } from '../parts/page.tsx';
import { ListTable } from '../parts/table.tsx';
import { stateChoices, useText } from '../text/text.ts';
import { useMovementColumns } from './movement-columns.tsx';

const TYPES: Movement['type'][] = ['payment', 'refund_due', 'share', 'envelope_refund'];

export function Statement(): VNode {
  const t = useText();
  const columns = useMovementColumns();
  const { from, to, type } = queryOfPage();
  const query = { from: startOfDay(from), to: startOfDay(to, 1), type };
  const list = useList<Movement>(withQuery('/api/admin/statement', query));

  return (
    <>
      <PageHead title={t.nav.statement} about={t.statement.about}>
        <Export
          path={withQuery('/api/admin/statement.csv', query)}
          fileName={`${['statement', from, to].filter(Boolean).join('_')}.csv`}
        />
      </PageHead>
      <Filters
        filters={[
          { name: 'from', label: t.statement.from, type: 'date' },
          { name: 'to', label: t.statement.to, type: 'date' },
          { name: 'type', label: t.common.type, choices: stateChoices(t, TYPES) },
        ]}
      />
      <ListTable list={list} empty={t.statement.none} columns={columns} />
    </>
  );
}
