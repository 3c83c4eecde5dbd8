import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Sale } from '../../../core/api/sales.ts';
import { Refusal } from '../../../core/refusal.ts';
import type { Api } from '../../shared/api.ts';
import { useNow } from '../../shared/clock.ts';
import { useFormat } from '../../shared/format.ts';
import { useTitle } from '../../shared/router.tsx';
import type { ShownPrice } from '../claim/claim.ts';
import { useLive } from '../live.ts';
import { Icon, type IconName } from '../parts/icon.tsx';
import { Pending, Stale } from '../parts/placeholder.tsx';
import { useSite } from '../site.tsx';
import { useText } from '../text/text.ts';
import { DrawCheck } from './draw-check.tsx';
import { lacksNews, type Product, productOf, stateAt, withEvent } from './products.ts';
import { Purchase, SignedOut } from './purchase.tsx';
import { Picture, Price, Stock, Tags, Timing } from './sale-parts.tsx';

/** The sale, followed by the others of its group. */
async function loadWithGroup(api: Api, id: string): Promise<Sale[] | Refusal> {
  const sale = await api.get<Sale>(`/api/sales/${id}`);
  if (sale instanceof Refusal) return sale;
  if (!sale.groupId) return [sale];
  const group = await api.list<Sale>(`/api/sales?groupId=${sale.groupId}`);
  return group instanceof Refusal ? group : [sale, ...group.items.filter((other) => other.id !== id)];
}

type ChoicesProps = { product: Product; chosen: Sale; now: number; choose: (id: string) => void };

function Choices({ product, chosen, now, choose }: ChoicesProps): VNode {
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

function Terms({ sale }: { sale: Sale }): VNode {
  const { zonedSpan } = useFormat();
  const text = useText();
  const terms: [IconName, string | false][] = [
    ['clock', zonedSpan(sale.startsAt, sale.endsAt)],
    ['ticket', sale.mode === 'raffle' && !sale.calledOff && text.raffleTerms],
    ['user', sale.groupId ? text.onePerGroup(sale.maxPerBuyer) : text.perBuyer(sale.maxPerBuyer)],
    ['bag', sale.payWithinSeconds !== null && text.payWithin(sale.payWithinSeconds)],
    [
      'shield',
      sale.payWithinSeconds !== null && sale.maxAttempts !== null && text.attempts(sale.maxAttempts),
    ],
  ];
  return (
    <ul class="terms">
      {terms.map(
        ([icon, term]) =>
          term && (
            <li key={icon}>
              <Icon name={icon} />
              {term}
            </li>
          ),
      )}
    </ul>
  );
}

export function SalePage({ id }: { id: string }): VNode {
  const { publicApi, clock, buyer } = useSite();
  const text = useText();
  const [chosenId, setChosenId] = useState(id);
  const sales = useLive({
    load: () => loadWithGroup(publicApi, id),
    event: 'sale',
    apply: withEvent,
    hintsAtMore: (all = [], event) =>
      (event.id === id ||
        all.some((it) => it.id === event.id || (it.groupId && it.groupId === event.groupId))) &&
      lacksNews(all, event),
  });
  const sale = sales.data?.find((it) => it.id === chosenId) ?? sales.data?.[0];
  const now = useNow(clock, sale && Date.parse(sale.startsAt));
  const product = productOf(sales.data ?? []);
  const heading = product.name ?? sale?.title;
  useTitle(heading);
  if (!sale) return <Pending refusal={sales.refusal} />;

  function choose(saleId: string): void {
    setChosenId(saleId);
    history.replaceState(null, '', `/sales/${saleId}`);
  }

  const reprice = (price: ShownPrice | undefined): void =>
    sales.correct((all) => all.map((it) => (it.id === sale.id ? { ...it, ...price } : it)));

  const state = stateAt(sale, now);
  return (
    <article class={`sale ${state}`}>
      <Stale refusal={sales.refusal} />
      <div class="sale-picture">
        <Picture url={sale.imageUrl} />
        <Tags sale={sale} />
      </div>
      <div class="card sale-offer">
        <div class="price-band">
          <Price sale={sale} />
          <Timing sale={sale} state={state} />
        </div>
        <div class="sale-form">
          <h1>{heading}</h1>
          <p class="visually-hidden" role="status">
            {sale.calledOff ? text.calledOff : text.states[state]}
          </p>
          {product.choices.length > 1 && (
            <Choices product={product} chosen={sale} now={now} choose={choose} />
          )}
          <Stock sales={[sale]} state={state} />
          {buyer ? (
            <Purchase key={sale.id} {...{ sale, product, state, now, choose }} onRepriced={reprice} />
          ) : (
            <SignedOut sale={sale} state={state} />
          )}
        </div>
      </div>
      <div class="sale-details">
        <section class="card">
          <h2>{text.details}</h2>
          {sale.description && <p class="description">{sale.description}</p>}
          <Terms sale={sale} />
        </section>
        {sale.mode === 'raffle' && <DrawCheck key={sale.id} sale={sale} over={state === 'ended'} />}
      </div>
    </article>
  );
}
