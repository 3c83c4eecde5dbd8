import type { VNode } from 'preact';
import type { Order, OrderStatus } from '../../../core/api/orders.ts';
import { useFormat } from '../../shared/format.ts';
import { queryOfPage, useList, useResource, withQuery } from '../load.ts';
import { Ask, Export } from '../parts/actions.tsx';
import { Filters } from '../parts/filters.tsx';
import { Await, PageHead } from '../parts/page.tsx';
import { type Column, ListTable, Table } from '../parts/table.tsx';
import { Badge, Reference, Time, useTime } from '../parts/values.tsx';
import { useMay, useSession } from '../session.ts';
import { stateChoices, useText } from '../text/text.ts';

const LIVE: OrderStatus[] = ['unpaid', 'paid', 'confirmed'];

function CancelOrder({ order, onDone }: { order: Order; onDone: () => void }): VNode {
  const t = useText();
  const format = useFormat();
  const { api } = useSession();
  const refund =
    order.status === 'paid' ? t.orders.refundAbout(format.money(order.amountMinor, order.currency)) : '';
  return (
    <Ask
      label={t.orders.cancel}
      title={t.orders.cancelTitle}
      about={t.orders.cancelAbout(order.userId, order.saleId) + refund}
      done={t.orders.cancelDone}
      run={() => api.call('POST', `/api/admin/orders/${order.id}/cancel`)}
      onDone={onDone}
    />
  );
}

export function Orders(): VNode {
  const t = useText();
  const format = useFormat();
  const time = useTime();
  const may = useMay();
  const { orderId, saleId, userId, status } = queryOfPage();
  const one = useResource<Order>(orderId && `/api/admin/orders/${encodeURIComponent(orderId)}`);
  const list = useList<Order>(
    orderId ? undefined : withQuery('/api/admin/orders', { saleId, userId, status }),
  );
  const { reload } = orderId ? one : list;

  const columns: (Column<Order> | false)[] = [
    [
      t.kinds.order,
      ({ id, createdAt }) => (
        <>
          <code class="name">{id}</code>
          <span class="hint">
            <Time at={createdAt} />
          </span>
        </>
      ),
      'wide',
    ],
    [t.kinds.sale, (order) => <Reference kind="sale" id={order.saleId} />],
    [t.orders.buyer, (order) => order.userId],
    [t.orders.quantity, ({ quantity }) => quantity, 'number'],
    [t.fields.amountMinor, ({ amountMinor, currency }) => format.money(amountMinor, currency), 'number'],
    [
      t.fields.status,
      (order) => (
        <>
          <Badge state={order.status} />
          <p class="hint">
            {order.status === 'unpaid' && order.payBy ? t.orders.payBy(time(order.payBy)) : order.reference}
          </p>
        </>
      ),
    ],
    may('write', 'orders') && [
      t.common.action,
      (order) => LIVE.includes(order.status) && <CancelOrder order={order} onDone={reload} />,
      'action',
    ],
  ];

  return (
    <>
      <PageHead title={t.nav.orders} about={saleId ? t.orders.exportAbout : t.orders.about}>
        {saleId && (
          <Export
            path={`/api/admin/sales/${encodeURIComponent(saleId)}/orders.csv`}
            fileName={`orders-${saleId}.csv`}
          />
        )}
      </PageHead>
      <Filters
        filters={[
          { name: 'saleId', label: t.orders.saleId },
          { name: 'userId', label: t.orders.buyerId },
          { name: 'orderId', label: t.orders.orderId },
          {
            name: 'status',
            label: t.fields.status,
            choices: stateChoices(t, [...LIVE, 'expired', 'cancelled']),
          },
        ]}
      />
      {orderId ? (
        <Await loaded={one}>{(order) => <Table items={[order]} columns={columns} empty="" />}</Await>
      ) : (
        <ListTable list={list} columns={columns} empty={t.orders.none} />
      )}
    </>
  );
}
