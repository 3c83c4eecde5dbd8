import type { VNode } from 'preact';
import type { Order } from '../../../core/api/orders.ts';
import { Link } from '../../shared/router.tsx';
import { REFRESH_MS, useList, useResource, withQuery } from '../load.ts';
import { Export } from '../parts/actions.tsx';
import { Filters, useSearch } from '../parts/filters.tsx';
import { Await, PageHead } from '../parts/page.tsx';
import { ListTable, Table } from '../parts/table.tsx';
import { SaleChoice, useSaleNamed } from '../sales/sale-choice.tsx';
import { stateChoices, useText } from '../text/text.ts';
import { LIVE, useOrderColumns } from './order-columns.tsx';

type Wanted = Partial<Record<'saleId' | 'userId' | 'status', string>>;

function OneOrder({ id, wanted }: { id: string; wanted: Wanted }): VNode {
  const t = useText();
  const loaded = useResource<Order>(`/api/admin/orders/${encodeURIComponent(id)}`, { refreshMs: REFRESH_MS });
  const columns = useOrderColumns(loaded.reload);
  const matches = (order: Order): boolean =>
    Object.entries(wanted).every(([name, value]) => !value || order[name as keyof Wanted] === value);
  const otherwise = (
    <>
      {t.orders.notAsSearched}{' '}
      <Link href={withQuery('/admin/orders', { orderId: id })}>{t.orders.showAnyway}</Link>
    </>
  );
  return (
    <Await loaded={loaded}>
      {(order) => <Table items={[order].filter(matches)} columns={columns} empty={otherwise} />}
    </Await>
  );
}

function OrderList({ wanted }: { wanted: Wanted }): VNode {
  const list = useList<Order>(withQuery('/api/admin/orders', wanted));
  return <ListTable list={list} columns={useOrderColumns(list.reload)} empty={useText().orders.none} />;
}

export function Orders(): VNode {
  const t = useText();
  const search = useSearch();
  const { query, typed } = search;
  const { orderId, saleId: words, userId, status } = query;
  const { sales, sale } = useSaleNamed(words);
  const wanted = { saleId: sale?.id, userId, status };
  // Other words have yet to be resolved to a sale.
  const exported = typed.saleId === words && !typed.orderId && sale;

  return (
    <>
      <PageHead title={t.nav.orders} about={sale ? t.orders.ofSale(sale.title) : t.orders.about}>
        {exported && (
          <Export
            path={`/api/admin/sales/${exported.id}/orders.csv`}
            query={{ userId: typed.userId, status: typed.status }}
            search={search}
            name={['orders', exported.id, typed.status]}
          />
        )}
      </PageHead>
      <Filters
        search={search}
        filters={[
          { name: 'saleId', label: t.orders.sale },
          { name: 'userId', label: t.orders.buyerId },
          { name: 'orderId', label: t.orders.orderId },
          {
            name: 'status',
            label: t.fields.status,
            choices: stateChoices(t, [...LIVE, 'expired', 'cancelled']),
          },
        ]}
      />
      {words && !sale ? (
        <SaleChoice sales={sales} empty={t.orders.noSale} />
      ) : orderId ? (
        <OneOrder id={orderId} wanted={wanted} />
      ) : (
        <OrderList wanted={wanted} />
      )}
    </>
  );
}
