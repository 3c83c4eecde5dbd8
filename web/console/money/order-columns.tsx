import type { VNode } from 'preact';
import type { Order, OrderStatus } from '../../../core/api/orders.ts';
import { useFormat } from '../../shared/format.ts';
import { Link } from '../../shared/router.tsx';
import { Buyer } from '../buyers/block-buyer.tsx';
import { withQuery } from '../load.ts';
import { DialogButton } from '../parts/actions.tsx';
import { Facts } from '../parts/page.tsx';
import type { Column } from '../parts/table.tsx';
import { Badge, Reference, Time, useTime } from '../parts/values.tsx';
import { useMay } from '../session.ts';
import { useText } from '../text/text.ts';
import { CancelOrder } from './cancel-order.tsx';

export const LIVE: OrderStatus[] = ['unpaid', 'paid', 'confirmed'];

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

export function useOrderColumns(reload: () => void): (Column<Order> | false)[] {
  const t = useText();
  const may = useMay();
  return [
    [
      t.kinds.order,
      (order) => (
        <>
          <code class="name">{order.id}</code>
          <span class="hint">
            <Time at={order.createdAt} /> · {t.orders.sources[order.source]}
          </span>
          <Metadata order={order} />
          {may('read', 'system') && (
            <p class="hint">
              <Link href={withQuery('/admin/webhooks', { orderId: order.id })}>{t.orders.itsEvents}</Link>
            </p>
          )}
        </>
      ),
      'wide',
    ],
    [t.kinds.sale, (order) => <Reference kind="sale" id={order.saleId} />],
    [t.orders.buyer, ({ userId }) => <Buyer userId={userId} />],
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
}
