import type { VNode } from 'preact';
import type { Standing } from '../../../core/api/own.ts';
import { Refusal, type RefusalCode } from '../../../core/refusal.ts';
import { Action } from '../parts/action.tsx';
import { useRefusalWords } from '../parts/refused.tsx';
import { useText } from '../text/text.ts';
import type { Product } from './products.ts';

type Props = {
  obstacle: RefusalCode;
  elsewhere: Standing['elsewhere'];
  product: Product;
  choose: (saleId: string) => void;
  /** Withdraws from the other sale and enters this one. Undefined while this one takes no entries. */
  switchFrom: ((saleId: string) => unknown) | undefined;
  busy: boolean;
};

/** Stands in the place of a button that could only be refused, with whatever the buyer can do about it. */
export function Obstacle({ obstacle, elsewhere, product, choose, switchFrom, busy }: Props): VNode | null {
  const text = useText();
  const words = useRefusalWords();
  // The page says who the sale is for, beside the field for a code.
  if (obstacle === 'not_eligible') return null;
  const held =
    obstacle === 'limit_reached' && product.choices.find(({ sale }) => sale.id === elsewhere?.saleId);
  if (!held || !elsewhere) return <p class="notice warn">{words(new Refusal(obstacle))}</p>;
  const { status, saleId } = elsewhere;
  if (status === 'entered' || status === 'waiting') {
    return (
      <>
        <p class="notice warn">
          {text.enteredOther(held.label)} {status === 'waiting' && switchFrom && text.switchLosesPlace}
        </p>
        <div class="button-row">
          <Action class="button" onClick={() => choose(saleId)}>
            {text.seeEntry}
          </Action>
          {switchFrom && (
            <Action class="button primary" busy={busy} onClick={() => switchFrom(saleId)}>
              {text.switchHere}
            </Action>
          )}
        </div>
      </>
    );
  }
  return (
    <>
      <p class="notice warn">
        {text.holdsOther(held.label)} {status === 'unpaid' && text.cancelToSwitch}
      </p>
      <Action class="button" onClick={() => choose(saleId)}>
        {text.seeOrder}
      </Action>
    </>
  );
}
