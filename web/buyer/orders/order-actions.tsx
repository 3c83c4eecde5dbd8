import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Order } from '../../../core/api/orders.ts';
import { useNow } from '../../shared/clock.ts';
import { useFormat } from '../../shared/format.ts';
import { useCall } from '../own/use-call.ts';
import { Action } from '../parts/action.tsx';
import { Countdown } from '../parts/countdown.tsx';
import { useInView } from '../parts/in-view.ts';
import { Refused } from '../parts/refused.tsx';
import { useSite } from '../site.tsx';
import { useText } from '../text/text.ts';

type Props = { order: Order; maxAttempts: number | null };

function Unpaid({ order, maxAttempts, payBy }: Props & { payBy: string }): VNode {
  const { api, clock } = useSite();
  const { money } = useFormat();
  const text = useText();
  // A cancelled unit may be someone else's a moment later, so one stray tap must not do it.
  const [asking, setAsking] = useState(false);
  const { busy, refusal, make } = useCall();
  const actions = useInView<HTMLDivElement>(refusal?.code ?? (asking && 'asking'));
  // After an outage an order is held past its deadline, and can still be paid.
  const overdue = useNow(clock, Date.parse(payBy)) >= Date.parse(payBy);

  async function cancel(): Promise<void> {
    await make(() => api.call('POST', `/api/orders/${order.id}/cancel`));
    setAsking(false);
  }

  return (
    <div class="order-actions" ref={actions}>
      {overdue ? <p class="hint">{text.overdue}</p> : <Countdown label={text.payIn} to={payBy} />}
      <div class="claim-status" role="status">
        {asking && <p class="notice warn">{text.confirmCancel(maxAttempts)}</p>}
        <Refused refusal={refusal} />
      </div>
      <div class="button-row">
        <Action class="button" disabled={busy} onClick={() => setAsking(!asking)}>
          {asking ? text.keepOrder : text.cancelOrder}
        </Action>
        {asking && (
          <Action class="button primary" busy={busy} onClick={cancel}>
            {text.yesCancel}
          </Action>
        )}
        {!asking && order.checkoutUrl && (
          <a class="button primary" href={order.checkoutUrl}>
            {text.pay(money(order.amountMinor, order.currency))}
          </a>
        )}
      </div>
      {!order.checkoutUrl && <p class="hint">{text.payAtShop}</p>}
    </div>
  );
}

/** The payment countdown, pay and cancel, for as long as an order is unpaid. */
export function OrderActions(props: Props): VNode | null {
  const { status, payBy } = props.order;
  if (status !== 'unpaid' || !payBy) return null;
  return <Unpaid {...props} payBy={payBy} />;
}
