import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Sale } from '../../core/api/sales.ts';
import { Refusal } from '../../core/refusal.ts';
import { Stale } from '../buyer/parts/placeholder.tsx';
import { useResource } from '../buyer/resource.ts';
import { OfferCard } from '../buyer/sales/offer-card.tsx';
import { bestSale } from '../buyer/sales/products.ts';
import { useOffer } from '../buyer/sales/use-offer.ts';
import { useSite } from '../buyer/site.tsx';
import { useText } from '../buyer/text/text.ts';
import { POLL_MS } from '../buyer/use-stream.ts';
import { useLanguage } from '../shared/language.tsx';

type Host = {
  hostSignsIn: boolean;
  /** Sends the host's page a DOM event. */
  tell: (name: string, detail?: object) => void;
};

function EmbeddedSale({ id, hostSignsIn, tell }: Host & { id: string }): VNode | null {
  const { buyer, signOut } = useSite();
  const { locale } = useLanguage();
  const text = useText();
  const { offer, refusal } = useOffer(id);
  const saleId = offer?.sale.id;
  const progress = offer?.isKnown && !offer.progress.step ? offer.progress : undefined;
  const result = progress && JSON.stringify(progress.result);
  useEffect(() => {
    if (result) tell('result', { saleId, result: JSON.parse(result) as object });
  }, [saleId, result]);
  useEffect(() => {
    if (progress?.refusal) tell('refusal', { saleId, code: progress.refusal.code });
  }, [progress?.refusal]);

  // A product's page is complete without a sale, so nothing stands in for one.
  if (!offer) return null;
  return (
    <div class={`widget ${offer.state}`} lang={locale}>
      <Stale refusal={refusal} />
      <OfferCard offer={offer} />
      {buyer && !hostSignsIn && (
        <p class="hint account">
          <bdi>{buyer.name}</bdi>
          <button type="button" class="button quiet" onClick={signOut}>
            {text.signOut}
          </button>
        </p>
      )}
    </div>
  );
}

/** A product that is repeated thrice a day has a hundred sales each month, and the list begins with the oldest. */
const MAX_PAGES = 50;

/** The sale with this id, or else the one of this SKU that is on, sold out or not, or else the next. */
export function Widget({
  saleId,
  sku,
  ...host
}: Host & { saleId: string | null; sku: string | null }): VNode | null {
  const { publicApi, clock, buyer, lapsed } = useSite();
  async function find(): Promise<string | Refusal | undefined> {
    if (saleId || !sku) return saleId ? encodeURIComponent(saleId) : undefined;
    const list = await publicApi.list<Sale>(`/api/sales?sku=${encodeURIComponent(sku)}`, MAX_PAGES);
    if (list instanceof Refusal) return list;
    if (list.items.length === 0) return new Refusal('not_found');
    const now = clock.now();
    const on = list.items.filter(
      ({ startsAt, endsAt }) => Date.parse(startsAt) <= now && now < Date.parse(endsAt),
    );
    return bestSale(on.length > 0 ? on : list.items, now).id;
  }
  const id = useResource(find, { missingMs: POLL_MS.rarely }).data;
  useEffect(() => {
    if (lapsed) host.tell('expired');
  }, [lapsed]);
  // The key leaves nothing of one buyer for the next.
  return id ? <EmbeddedSale key={buyer?.id} id={id} {...host} /> : null;
}
