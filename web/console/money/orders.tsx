import type { VNode } from 'preact';
import type { Order, OrderStatus } from '../../../core/api/orders.ts';
import { useFormat } from '../../shared/format.ts';
import { queryOfPage, useList, useResource, withQuery } from '../load.ts';
import { DialogButton, Export, Question } from '../parts/actions.tsx';
import { Filters } from '../parts/filters.tsx';
import { Await, Facts, PageHead } from '../parts/page.tsx';
import { type Column, ListTable, Table } from '../parts/table.tsx';
import { Badge, Reference, Time, useTime } from '../parts/values.tsx';
import { useMay, useSession } from '../session.ts';
import { stateChoices, useText } from '../text/text.ts';

const LIVE: OrderStatus[] = ['unpaid', 'paid', 'confirmed'];

type CancelProps = { listed: Order; onDone: () => void; onClose: () => void };

function CancelOrder({ listed, ...handlers }: CancelProps): VNode {
  const t = useText();
  const format = useFormat();
  const { api } = useSession();
  const path = `/api/admin/orders/${listed.id}`;
  // It may have been paid since the list was loaded.
  const order = useResource<Order>(path).value ?? listed;
  const charged = format.money(order.chargedMinor ?? order.amountMinor, order.currency);
  const refund = order.status === 'paid' ? t.orders.refundAbout(charged) : '';
  return (
    <Question
      {...handlers}
      title={t.orders.cancelTitle}
      about={t.orders.cancelAbout(order.userId, order.saleId) + refund}
      done={t.orders.cancelDone}
      run={() => api.call('POST', `${path}/cancel`)}
    />
  );
}

function Amount({ order: { amountMinor, chargedMinor, currency } }: { order: Order }): VNode {
  const t = useText();
  const { money } = useFormat();
  return (
    <>
      {money(amountMinor, currency)}
      {chargedMinor !== undefined && <p class="hint">{t.orders.charged(money(chargedMinor, currency))}</p>}
    </>
  );
}

function Status({ order }: { order: Order }): VNode {
  const t = useText();
  const { money } = useFormat();
  const time = useTime();
  const { status, payBy, paidAt, reference, refund, currency } = order;
  return (
    <>
      <Badge state={status} />{' '}
      {refund && (
        <Badge
          state={refund.status === 'due' ? 'refund_due' : 'refunded'}
          label={t.orders.refund[refund.status](money(refund.amountMinor, currency))}
        />
      )}
      {status === 'unpaid' && payBy && <p class="hint">{t.orders.payBy(time(payBy))}</p>}
      {paidAt && <p class="hint">{t.orders.paidAt(time(paidAt))}</p>}
      {reference && <p class="hint">{reference}</p>}
    </>
  );
}

function Metadata({ order: { metadata = {} } }: { order: Order }): VNode | null {
  const t = useText();
  const entries = Object.entries(metadata);
  if (entries.length === 0) return null;
  return (
    <details>
      <summary>{t.orders.metadata}</summary>
      <Facts facts={entries} />
    </details>
  );
}

export function Orders(): VNode {
  const t = useText();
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
      (order) => (
        <>
          <code class="name">{order.id}</code>
          <span class="hint">
            <Time at={order.createdAt} />
          </span>
          <Metadata order={order} />
        </>
      ),
      'wide',
    ],
    [t.kinds.sale, (order) => <Reference kind="sale" id={order.saleId} />],
    [t.orders.buyer, (order) => order.userId],
    [t.orders.quantity, ({ quantity }) => quantity, 'number'],
    [t.fields.amountMinor, (order) => <Amount order={order} />, 'number'],
    [t.fields.status, (order) => <Status order={order} />],
    may('write', 'orders') && [
      t.common.action,
      (order) =>
        LIVE.includes(order.status) && (
          <DialogButton label={t.orders.cancel}>
            {(onClose) => <CancelOrder listed={order} onDone={reload} onClose={onClose} />}
          </DialogButton>
        ),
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
