import type { VNode } from 'preact';
import type { AdminSale, TakeUp } from '../../../core/api/sales.ts';
import { useFormat } from '../../shared/format.ts';
import { REFRESH_MS, useResource } from '../load.ts';
import { Facts, Panel } from '../parts/page.tsx';
import { useText } from '../text/text.ts';

export function QueuePanel({ sale }: { sale: AdminSale }): VNode {
  const t = useText();
  const { count } = useFormat();
  const isShuffled = sale.drawn !== null;
  const { value: orders } = useResource<TakeUp>(
    isShuffled && sale.payWithinSeconds !== null ? `/api/admin/sales/${sale.id}/take-up` : undefined,
    { refreshMs: REFRESH_MS },
  );
  const decided = orders ? orders.paid + orders.expired + orders.cancelled : 0;
  return (
    <Panel title={t.modes.queue}>
      <Facts
        look="figures"
        facts={[
          [t.queue.entrants, count(sale.drawn ?? sale.entered)],
          [t.queue.serving, isShuffled && count(sale.serving)],
          [t.queue.waiting, isShuffled && count(sale.waiting)],
          [t.queue.wanted, isShuffled && count(sale.wanted)],
          [
            t.fields.ordersPerSecond,
            sale.ordersPerSecond === null ? t.common.noLimit : count(sale.ordersPerSecond),
          ],
          [t.queue.takeUp, orders && decided > 0 && `${Math.round((100 * orders.paid) / decided)}%`],
        ]}
      />
      {orders && (
        <p class="hint">
          {t.queue.orders(count(orders.paid), count(orders.expired + orders.cancelled), count(orders.unpaid))}
        </p>
      )}
    </Panel>
  );
}
