import type { VNode } from 'preact';
import { type AdminEntry, EntryOutcome } from '../../../core/api/entries.ts';
import { useFormat } from '../../shared/format.ts';
import { type Query, useList, withQuery } from '../load.ts';
import { Ask, Export } from '../parts/actions.tsx';
import { Filters, useSearch } from '../parts/filters.tsx';
import { PageHead } from '../parts/page.tsx';
import { ListTable } from '../parts/table.tsx';
import { Badge, Time } from '../parts/values.tsx';
import { SaleChoice, useSaleNamed } from '../sales/sale-choice.tsx';
import { useMay, useSession } from '../session.ts';
import { labelOf, stateChoices, useText } from '../text/text.ts';
import { Buyer } from './block-buyer.tsx';

function EntryTable({ saleId, wanted }: { saleId: string; wanted: Query }): VNode {
  const t = useText();
  const { count } = useFormat();
  const may = useMay();
  const { api } = useSession();
  const path = `/api/admin/sales/${saleId}/entries`;
  const list = useList<AdminEntry>(withQuery(path, wanted));
  return (
    <ListTable
      list={list}
      empty={wanted.userId || wanted.status ? t.common.noMatch : t.entries.none}
      columns={[
        [t.entries.rank, ({ rank }) => rank && count(rank), 'number'],
        [
          t.orders.buyer,
          ({ userId, name }) => (
            <>
              <Buyer userId={userId} />
              {name && <p class="hint">{name}</p>}
            </>
          ),
        ],
        [t.orders.quantity, ({ quantity }) => quantity, 'number'],
        [t.entries.chances, ({ chances }) => chances || t.entries.notInDraw, 'number'],
        [
          t.entries.outcome,
          ({ outcome, reason }) => (
            <>
              <Badge state={outcome} />
              {reason && <p class="hint">{labelOf(t.reasons, reason)}</p>}
            </>
          ),
        ],
        [t.common.time, ({ createdAt }) => <Time at={createdAt} />],
        may('write', 'orders') && [
          t.common.action,
          ({ userId, outcome }) =>
            (outcome === 'entered' || outcome === 'waiting') && (
              <Ask
                label={t.common.remove}
                about={t.entries.removeAbout(userId)}
                done={t.common.removed(userId)}
                run={() => api.call('DELETE', `${path}/${encodeURIComponent(userId)}`)}
                onDone={list.reload}
              />
            ),
          'action',
        ],
      ]}
    />
  );
}

export function Entries(): VNode {
  const t = useText();
  const search = useSearch();
  const { query, typed } = search;
  const { saleId: words, userId, status } = query;
  const { sales, sale } = useSaleNamed(words);
  return (
    <>
      <PageHead title={t.nav.entries} about={sale ? t.entries.ofSale(sale.title) : t.entries.about}>
        {sale && typed.saleId === words && (
          <Export
            path={`/api/admin/sales/${sale.id}/entries.csv`}
            query={{ userId: typed.userId, status: typed.status }}
            search={search}
            name={['entries', sale.id, typed.status]}
          />
        )}
      </PageHead>
      <Filters
        search={search}
        filters={[
          { name: 'saleId', label: t.orders.sale },
          { name: 'userId', label: t.orders.buyerId },
          { name: 'status', label: t.entries.outcome, choices: stateChoices(t, EntryOutcome.options) },
        ]}
      />
      {sale && <EntryTable saleId={sale.id} wanted={{ userId, status }} />}
      {words && !sale && <SaleChoice sales={sales} empty={t.entries.noSale} />}
      {!words && <p class="card empty">{t.entries.chooseSale}</p>}
    </>
  );
}
