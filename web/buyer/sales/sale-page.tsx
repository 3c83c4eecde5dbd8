import type { VNode } from 'preact';
import type { Sale } from '../../../core/api/sales.ts';
import { useFormat } from '../../shared/format.ts';
import { useTitle } from '../../shared/router.tsx';
import { Icon, type IconName } from '../parts/icon.tsx';
import { Pending, Stale } from '../parts/placeholder.tsx';
import { placeOf } from '../queue/place.ts';
import { usePageText } from '../text/page-text.ts';
import { DrawCheck } from './draw-check.tsx';
import { OfferCard } from './offer-card.tsx';
import { Picture, Tags } from './sale-parts.tsx';
import { type Offer, useOffer } from './use-offer.ts';

function Terms({ sale }: { sale: Sale }): VNode {
  const { zonedSpan } = useFormat();
  const text = usePageText();
  const terms: [IconName, string | false][] = [
    ['clock', zonedSpan(sale.startsAt, sale.endsAt)],
    ['ticket', sale.mode !== 'first_come' && !sale.calledOff && text[`${sale.mode}Terms`]],
    ['crown', sale.rewardLosses && !sale.calledOff && text.lossTerms],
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

/** The tab tells a buyer who waits their place, and when their turn has come. */
function useTabTitle(offer: Offer | undefined): void {
  const { count } = useFormat();
  const text = usePageText();
  function news({ progress: { result }, sale }: Offer): string | false {
    if (result.status === 'waiting') return text.placeInTitle(count(placeOf(result, sale)));
    if (result.status !== 'ordered' || result.order.source === 'buy') return false;
    return ['unpaid', 'confirmed'].includes(result.order.status) && text.yourTurn;
  }
  useTitle(offer && [news(offer), offer.heading].filter(Boolean).join(' · '));
}

export function SalePage({ id }: { id: string }): VNode {
  const text = usePageText();
  const { offer, refusal } = useOffer(id, (saleId) =>
    history.replaceState(null, '', `/sales/${saleId}${location.search}`),
  );
  useTabTitle(offer);
  if (!offer) return <Pending refusal={refusal} />;

  const { sale, state, heading } = offer;
  return (
    <article class={`sale ${state}`}>
      <Stale refusal={refusal} />
      <div class="sale-picture">
        <Picture url={sale.imageUrl} />
        <Tags sale={sale} />
      </div>
      <OfferCard offer={offer}>
        <h1>{heading}</h1>
      </OfferCard>
      <div class="sale-details">
        <section class="card">
          <h2>{text.details}</h2>
          {sale.description && <p class="description">{sale.description}</p>}
          <Terms sale={sale} />
        </section>
        {sale.mode !== 'first_come' && <DrawCheck key={sale.id} sale={sale} />}
      </div>
    </article>
  );
}
