import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Order } from '../../../core/api/orders.ts';
import { Refusal } from '../../../core/refusal.ts';
import { useFormat } from '../../shared/format.ts';
import { Outdated } from '../edit.ts';
import { Question } from '../parts/actions.tsx';
import { useSession } from '../session.ts';
import { useText } from '../text/text.ts';

type Props = { listed: Order; onDone: () => void; onClose: () => void };

/** It cancels the order only as the dialog describes it, so a payment that has just come in is never overlooked. */
export function CancelOrder({ listed, ...handlers }: Props): VNode {
  const t = useText();
  const format = useFormat();
  const { api } = useSession();
  const [seen, setSeen] = useState(listed);
  const path = `/api/admin/orders/${seen.id}`;

  async function cancel(): Promise<unknown> {
    const answer = await api.call('POST', `${path}/cancel`, { body: { ifStatus: seen.status } });
    if (!(answer instanceof Refusal && answer.code === 'changed_meanwhile')) return answer;
    const current = await api.get<Order>(path);
    if (current instanceof Refusal || current.status !== 'paid') return answer;
    setSeen(current);
    return new Outdated(`order:${seen.id}`, { status: { from: seen.status, to: current.status } });
  }

  const charged = format.money(seen.chargedMinor ?? seen.amountMinor, seen.currency);
  const refund = seen.status === 'paid' ? t.orders.refundAbout(charged) : '';
  return (
    <Question
      {...handlers}
      title={t.orders.cancelTitle}
      about={t.orders.cancelAbout(seen.userId, seen.saleId) + refund}
      done={t.orders.cancelDone}
      run={cancel}
    />
  );
}
