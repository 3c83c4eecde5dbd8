import type { VNode } from 'preact';
import type { Movement } from '../../../core/api/orders.ts';
import { type Query, useList, withQuery } from '../load.ts';
import { Export } from '../parts/actions.tsx';
import { Filters, useSearch } from '../parts/filters.tsx';
import { PageHead } from '../parts/page.tsx';
import { ListTable } from '../parts/table.tsx';
import { stateChoices, useText } from '../text/text.ts';
import { useMovementColumns } from './movement-columns.tsx';
import { faultOfPeriod, periodFilters, periodOf } from './period.ts';
import { Totals } from './totals.tsx';

const TYPES: Movement['type'][] = ['payment', 'refund_due', 'share', 'envelope_refund'];

const linesOf = (query: Query): Query => ({ ...periodOf(query), type: query.type });

export function Statement(): VNode {
  const t = useText();
  const columns = useMovementColumns();
  const search = useSearch();
  const { typed } = search;
  const list = useList<Movement>(withQuery('/api/admin/statement', linesOf(search.query)));

  return (
    <>
      <PageHead title={t.nav.statement} about={t.statement.about}>
        <Export
          path="/api/admin/statement.csv"
          query={linesOf(typed)}
          search={search}
          name={['statement', typed.type, typed.from, typed.to]}
        />
      </PageHead>
      <Filters
        search={search}
        filters={[
          ...periodFilters(t),
          { name: 'type', label: t.common.type, choices: stateChoices(t, TYPES) },
        ]}
      />
      <Totals query={linesOf(search.query)} />
      <ListTable list={list} empty={faultOfPeriod(t, search.query) ?? t.statement.none} columns={columns} />
    </>
  );
}
