import type { VNode } from 'preact';
import type { Sale, SaleState } from '../../../core/api/sales.ts';
import { useFormat } from '../../shared/format.ts';
import { useText } from '../text/text.ts';
import { lengthOf, outlookAt, secondsUntil } from './place.ts';

const TONES = { likely: 'good', if_returned: 'warn', remote: 'warn', none: '' };

type Props = { sale: Sale; state: SaleState; place: number };

/** What someone at this place in a queue can expect, and when. */
export function QueueOutlook({ sale, state, place }: Props): VNode {
  const { count } = useFormat();
  const text = useText();
  const { unpaid, ordersPerSecond, payWithinSeconds } = sale;
  const outlook = outlookAt(place, sale);

  function when(): string | undefined {
    if (state === 'paused') return text.queuePaused;
    if (outlook === 'likely')
      return ordersPerSecond ? text.turnIn(secondsUntil(place, ordersPerSecond)) : text.turnSoon;
    return outlook === 'if_returned' && payWithinSeconds ? text.returnsAfter(payWithinSeconds) : undefined;
  }
  return (
    <div class="queue-outlook">
      <dl>
        {Object.entries({ unpaid, waiting: lengthOf(sale) }).map(([name, figure]) => (
          <div key={name}>
            <dt>{text.queueFigures[name as keyof typeof text.queueFigures]}</dt>
            <dd>{count(figure)}</dd>
          </div>
        ))}
      </dl>
      <p class={`notice ${TONES[outlook]}`}>
        <strong>{text.outlooks[outlook]}</strong> {when()}
      </p>
    </div>
  );
}
