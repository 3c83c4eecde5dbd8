import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Result } from '../../../core/api/claims.ts';
import type { Sale, SaleState } from '../../../core/api/sales.ts';
import { Action } from '../parts/action.tsx';
import { useText } from '../text/text.ts';

type Props = { sale: Sale; state: SaleState; result: Result; busy: boolean; leave: () => unknown };

/** The way out of a draw or a line. A drawn place cannot be had again, so one stray tap must not give it up. */
export function Leave({ sale, state, result, busy, leave }: Props): VNode | null {
  const text = useText();
  const [asking, setAsking] = useState(false);
  const isEntry = result.status === 'entered';
  const isBeingDrawn = isEntry && (sale.mode === 'queue' ? state !== 'upcoming' : state === 'ended');
  if (sale.calledOff || isBeingDrawn) return null;
  if (!asking) {
    const isFinal = !isEntry && sale.mode !== 'first_come';
    return (
      <Action class="button" busy={busy} onClick={isFinal ? () => setAsking(true) : leave}>
        {sale.mode === 'queue' ? text.leaveQueue : isEntry ? text.withdraw : text.leaveLine}
      </Action>
    );
  }
  return (
    <>
      <p class="notice warn" role="alert">
        {text.confirmLeave}
      </p>
      <div class="button-row">
        <Action class="button" disabled={busy} onClick={() => setAsking(false)}>
          {text.keepPlace}
        </Action>
        <Action class="button primary" busy={busy} onClick={leave}>
          {text.yesLeave}
        </Action>
      </div>
    </>
  );
}
