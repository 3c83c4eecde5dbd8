import type { VNode } from 'preact';
import { REMIND_BEFORE_MS } from '../../../core/due.ts';
import { WhoseTurn } from '../access/whose-turn.tsx';
import { holds } from '../claim/claim.ts';
import { useSite } from '../site.tsx';
import { useText } from '../text/text.ts';
import { stateAt } from './products.ts';
import { Purchase, SignedOut } from './purchase.tsx';
import { RemindMe } from './remind-me.tsx';
import { Price, Stock, Timing } from './sale-parts.tsx';
import type { Offer } from './use-offer.ts';

function Choices({ product, sale: chosen, now, choose }: Offer): VNode {
  const text = useText();
  return (
    <fieldset class="choices">
      <legend>{text.choose}</legend>
      {product.choices.map(({ label, sale }) => {
        const state = stateAt(sale, now);
        const gone = state === 'sold_out' || state === 'ended';
        return (
          <label key={sale.id} class={gone ? 'chip gone' : 'chip'}>
            <input
              type="radio"
              name="choice"
              checked={sale.id === chosen.id}
              onChange={() => choose(sale.id)}
            />
            {label}
            {gone && <span class="visually-hidden"> {text.states[state]}</span>}
          </label>
        );
      })}
    </fieldset>
  );
}

/** Everything from the price to the way to pay. `children` is its heading. */
export function OfferCard({ offer, children }: { offer: Offer; children?: VNode }): VNode {
  const { buyer } = useSite();
  const text = useText();
  const { product, sale, own, state, progress, isKnown, now, choose, reload, reprice } = offer;
  // A reminder is for everyone's start, and a product gets one however many sizes it has.
  const reminding = product.choices.find((it) => it.sale.startsAt === own.startsAt)?.sale;
  const mayRemind =
    state === 'upcoming' &&
    Date.parse(sale.startsAt) - now > REMIND_BEFORE_MS &&
    (!buyer || (isKnown && !holds(progress.result) && !progress.obstacle));
  return (
    <div class="card sale-offer">
      <div class="price-band">
        <Price sale={sale} />
        <Timing sale={own} state={state} />
      </div>
      <div class="sale-form">
        {children}
        <p class="visually-hidden" role="status">
          {sale.calledOff ? text.calledOff : text.states[state]}
        </p>
        {product.choices.length > 1 && <Choices {...offer} />}
        <Stock sales={[sale]} state={state} />
        {state !== 'ended' && !holds(progress.result) && (
          <WhoseTurn sale={sale} now={now} standing={progress} />
        )}
        {buyer ? (
          <Purchase
            key={sale.id}
            sale={own}
            {...{ product, state, now, choose, reload }}
            onRepriced={reprice}
          />
        ) : (
          <SignedOut sale={sale} state={state} />
        )}
        {mayRemind && reminding && <RemindMe key={`remind ${reminding.id}`} saleId={reminding.id} />}
      </div>
    </div>
  );
}
