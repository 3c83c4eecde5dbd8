import type { VNode } from 'preact';
import type { Order } from '../../../core/api/orders.ts';
import { useFormat } from '../../shared/format.ts';
import { RefundNews } from '../parts/refund-news.tsx';
import { useSite } from '../site.tsx';
import { useText } from '../text/text.ts';
import { mayHearOfPayment } from './late-payment.ts';

/** Where the buyer's money is, if the order's amount and status do not say it all. */
export function OrderMoney({ order }: { order: Order }): VNode {
  const { clock } = useSite();
  const { money } = useFormat();
  const text = useText();
  const { status, amountMinor, chargedMinor = amountMinor, currency, refund, payBy } = order;
  return (
    <div class="claim-status" role="status">
      {chargedMinor !== amountMinor && <p class="hint">{text.charged(money(chargedMinor, currency))}</p>}
      {refund && <RefundNews refund={refund} currency={currency} />}
      {refund && (status === 'paid' || status === 'confirmed' || status === 'unpaid') && (
        <p class="hint">{text.orderStands}</p>
      )}
      {!refund && status === 'expired' && mayHearOfPayment(payBy, clock.now()) && (
        <p class="hint">{text.paidLate}</p>
      )}
    </div>
  );
}
