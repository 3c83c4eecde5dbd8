import type { VNode } from 'preact';
import type { Refund } from '../../../core/api/orders.ts';
import { useFormat } from '../../shared/format.ts';
import { useText } from '../text/text.ts';

export function RefundNews({ refund, currency }: { refund: Refund; currency: string }): VNode {
  const { money } = useFormat();
  const text = useText();
  return (
    <p class={refund.status === 'due' ? 'notice info' : 'notice good'}>
      {text.refundNews[refund.status](money(refund.amountMinor, currency))}
    </p>
  );
}
