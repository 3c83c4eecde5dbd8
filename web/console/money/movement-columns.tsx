import type { Movement } from '../../../core/api/orders.ts';
import { useFormat } from '../../shared/format.ts';
import { Buyer } from '../buyers/block-buyer.tsx';
import type { Column } from '../parts/table.tsx';
import { Badge, Reference, Time, useTime } from '../parts/values.tsx';
import { useText } from '../text/text.ts';

/** A line of the statement, there and among the refunds. */
export function useMovementColumns(): Column<Movement>[] {
  const t = useText();
  const format = useFormat();
  const time = useTime();
  return [
    [t.common.time, ({ at }) => <Time at={at} />],
    [
      t.common.type,
      ({ type, reason, refundedAt, refundReference }) => (
        <>
          <Badge state={refundedAt ? 'refunded' : type} />
          {reason && <p class="hint">{t.refunds.reasons[reason]}</p>}
          {refundedAt && <p class="hint">{t.refunds.doneAt(time(refundedAt))}</p>}
          {refundReference && <p class="hint">{refundReference}</p>}
        </>
      ),
    ],
    [t.fields.userId, ({ userId }) => <Buyer userId={userId} />],
    [t.fields.amountMinor, ({ amountMinor, currency }) => format.money(amountMinor, currency), 'number'],
    [
      t.statement.subject,
      ({ orderId, envelopeId }) => (
        <Reference kind={orderId ? 'order' : 'envelope'} id={orderId ?? envelopeId ?? ''} />
      ),
    ],
    [t.statement.reference, ({ reference }) => reference],
  ];
}
