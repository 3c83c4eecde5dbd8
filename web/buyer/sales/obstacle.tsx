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
};

/** Stands in the place of a button that could only be refused, with whatever the buyer can do about it. */
export function Obstacle({ obstacle, elsewhere, product, choose }: Props): VNode {
  const text = useText();
  const words = useRefusalWords();
  const held =
    obstacle === 'limit_reached' && product.choices.find(({ sale }) => sale.id === elsewhere?.saleId);
  if (!held) return <p class="notice warn">{words(new Refusal(obstacle))}</p>;
  return (
    <>
      <p class="notice warn">
        {text.holdsOther(held.label)} {elsewhere?.status === 'unpaid' && text.cancelToSwitch}
      </p>
      <Action class="button" onClick={() => choose(held.sale.id)}>
        {text.seeOrder}
      </Action>
    </>
  );
}
