import type { ComponentChildren, VNode } from 'preact';
import type { Order } from '../../../core/api/orders.ts';
import type { OwnClaim } from '../../../core/api/own.ts';
import type { Sale } from '../../../core/api/sales.ts';
import { useNow } from '../../shared/clock.ts';
import { useFormat } from '../../shared/format.ts';
import { Link } from '../../shared/router.tsx';
import { useResource } from '../resource.ts';
import { Outcome } from '../sales/outcome.tsx';
import { fullTitleOf, stateAt } from '../sales/products.ts';
import { Picture } from '../sales/sale-parts.tsx';
import { useSite } from '../site.tsx';
import { usePageText } from '../text/page-text.ts';
import { mayHearOfPayment } from './late-payment.ts';
import { OrderActions } from './order-actions.tsx';
import { OrderMoney } from './order-money.tsx';

const TONES = { unpaid: 'warn', paid: 'good', confirmed: 'good', expired: '', cancelled: '' };
const SALE_WATCH_MS = 5000;

/** A card's sale. It is loaded again when `key` changes, and from time to time while it `mayChange`. */
function useSale(id: string, key: string, mayChange: (sale: Sale) => boolean): Sale | undefined {
  const { publicApi } = useSite();
  const everyMs = (sale: Sale): number | undefined => (mayChange(sale) ? SALE_WATCH_MS : undefined);
  return useResource(() => publicApi.get<Sale>(`/api/sales/${id}`), { key, everyMs }).data;
}

type HeadProps = { id: string; sale: Sale | undefined; children?: ComponentChildren };

function CardHead({ id, sale, children }: HeadProps): VNode {
  const text = usePageText();
  return (
    <>
      <Picture url={sale?.imageUrl} />
      <div>
        <h2>
          <Link href={`/sales/${id}`}>{sale ? fullTitleOf(sale) : text.loading}</Link>
        </h2>
        {children}
      </div>
    </>
  );
}

export function OrderCard({ order }: { order: Order }): VNode {
  const { clock } = useSite();
  const { money, zonedTime } = useFormat();
  const text = usePageText();
  const { saleId, status, payBy } = order;
  // A call-off may be why the order was cancelled, and a cache may tell of it a moment later.
  const sale = useSale(
    saleId,
    status,
    ({ calledOff }) => status === 'cancelled' && !calledOff && mayHearOfPayment(payBy, clock.now()),
  );
  return (
    <li class="card order">
      <CardHead id={saleId} sale={sale}>
        <p class="order-sum">
          <span class={`badge ${TONES[status]}`} role="status">
            {text.orderStatuses[status]}
          </span>{' '}
          <span>{text.orderSum(order.quantity, money(order.amountMinor, order.currency))}</span>
        </p>
      </CardHead>
      {sale?.calledOff && (
        <p class="hint">
          {text.calledOffNews[status === 'paid' || status === 'confirmed' ? 'kept' : 'other']}
        </p>
      )}
      <OrderMoney order={order} />
      <OrderActions order={order} maxAttempts={sale?.maxAttempts ?? null} />
      <p class="muted order-facts">
        {zonedTime(order.createdAt)}
        <br />
        {text.orderNumber} <code>{order.id}</code>
      </p>
    </li>
  );
}

/** A ticket, an entry or a place in line, or how one came to nothing. */
export function ClaimCard({ saleId, result }: OwnClaim): VNode {
  const text = usePageText();
  const sale = useSale(saleId, result.status, () => result.status !== 'rejected');
  const now = useNow(useSite().clock);
  return (
    <li class="card order">
      <CardHead id={saleId} sale={sale} />
      <div class="claim-status" role="status">
        {result.status === 'queued' && <p class="notice info">{text.stepNotes.queued}</p>}
        {sale && <Outcome result={result} sale={sale} state={stateAt(sale, now)} />}
      </div>
    </li>
  );
}
