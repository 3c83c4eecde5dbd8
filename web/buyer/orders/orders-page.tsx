import type { VNode } from 'preact';
import type { Order } from '../../../core/api/orders.ts';
import type { Sale } from '../../../core/api/sales.ts';
import { useFormat } from '../../shared/format.ts';
import { Link, useTitle } from '../../shared/router.tsx';
import { ShowMore, usePaged } from '../parts/paged.tsx';
import { Empty, Pending, Stale } from '../parts/placeholder.tsx';
import { SignIn } from '../parts/sign-in.tsx';
import { useResource } from '../resource.ts';
import { Picture } from '../sales/sale-parts.tsx';
import { useSite } from '../site.tsx';
import { useText } from '../text/text.ts';
import { OrderActions } from './order-actions.tsx';
import { OrderMoney } from './order-money.tsx';
import { mayHearOfPayment, WATCH_MS, watchMs } from './watch.ts';

const TONES = { unpaid: 'warn', paid: 'good', confirmed: 'good', expired: '', cancelled: '' };

function OrderCard({ order, onChange }: { order: Order; onChange: () => Promise<void> }): VNode {
  const { publicApi, clock } = useSite();
  const { money, time } = useFormat();
  const text = useText();
  const sale = useResource(() => publicApi.get<Sale>(`/api/sales/${order.saleId}`), {
    // A call-off may be why the order was cancelled, and a cache may tell of it a moment later.
    everyMs: ({ calledOff }) =>
      order.status === 'cancelled' && !calledOff && mayHearOfPayment(order.payBy, clock.now())
        ? WATCH_MS.loosely
        : undefined,
    key: order.status,
  }).data;
  return (
    <li class="card order">
      <Picture url={sale?.imageUrl} />
      <div>
        <header>
          <h2>
            <Link href={`/sales/${order.saleId}`}>{sale?.title ?? order.saleId}</Link>
          </h2>{' '}
          <span class={`badge ${TONES[order.status]}`} role="status">
            {text.orderStatuses[order.status]}
          </span>
        </header>
        <p>{text.orderSum(order.quantity, money(order.amountMinor, order.currency))}</p>
        <p class="muted order-facts">
          {time(order.createdAt)}
          <br />
          {text.orderNumber} <code>{order.id}</code>
        </p>
      </div>
      {sale?.calledOff && (
        <p class="hint">
          {text.calledOffNews[order.status === 'paid' || order.status === 'confirmed' ? 'kept' : 'other']}
        </p>
      )}
      <OrderMoney order={order} />
      <OrderActions order={order} maxAttempts={sale?.maxAttempts ?? null} onChange={onChange} />
    </li>
  );
}

function Orders(): VNode {
  const { clock } = useSite();
  const text = useText();
  const { data, refusal, reload, showMore } = usePaged<Order>('/api/orders', {
    // Even with nothing unpaid, a waiting list or a draw may bring an order.
    everyMs: ({ items }) => Math.min(WATCH_MS.rarely, ...items.map((order) => watchMs(order, clock.now()))),
  });
  if (!data) return <Pending refusal={refusal} />;
  if (data.items.length === 0) {
    return (
      <Empty icon="bag">
        <p>{text.noOrders}</p>
        <Link class="button" href="/">
          {text.seeSales}
        </Link>
      </Empty>
    );
  }
  return (
    <>
      <Stale refusal={refusal} />
      <ul class="stack">
        {data.items.map((order) => (
          <OrderCard key={order.id} order={order} onChange={reload} />
        ))}
      </ul>
      <ShowMore next={data.next} onClick={showMore} />
    </>
  );
}

export function OrdersPage(): VNode {
  const { buyer } = useSite();
  const text = useText();
  useTitle(text.ordersTitle);
  return (
    <div class="narrow">
      <h1 class="page-head">{text.ordersTitle}</h1>
      {buyer ? (
        <Orders />
      ) : (
        <Empty icon="bag">
          <SignIn label={text.signInForOrders} />
        </Empty>
      )}
    </div>
  );
}
