import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { Page } from '../../../core/api/fields.ts';
import type { Sale, SaleState } from '../../../core/api/sales.ts';
import { Refusal } from '../../../core/refusal.ts';
import type { Api } from '../../shared/api.ts';
import { useNow } from '../../shared/clock.ts';
import { useFormat } from '../../shared/format.ts';
import { Link, useTitle } from '../../shared/router.tsx';
import { useLive } from '../live.ts';
import { ShowMore } from '../parts/paged.tsx';
import { Empty, Pending, Stale } from '../parts/placeholder.tsx';
import { useSite } from '../site.tsx';
import { usePageText } from '../text/page-text.ts';
import { loadSlot, loadSlots, needsTabs } from './load-slots.ts';
import { bestSale, lacksNews, type Product, productsOf, stateAt, withEvent } from './products.ts';
import { Picture, Price, Stock, Tags, Timing } from './sale-parts.tsx';
import { SlotTabs } from './slot-tabs.tsx';

type Offer = { product: Product; sale: Sale; state: SaleState };

const SHELVES = [
  { name: 'now', states: ['open', 'paused', 'sold_out'] },
  { name: 'soon', states: ['upcoming'] },
  { name: 'over', states: ['ended'] },
] as const;

/** One call while all sales fit a page. Beyond that by state, or the past would crowd out the present. */
async function loadSales(api: Api, pages: number): Promise<Page<Sale> | Refusal> {
  const all = await api.list<Sale>('/api/sales');
  if (all instanceof Refusal || !all.next) return all;

  const states = SHELVES.flatMap((shelf) => shelf.states);
  const sales = new Map<string, Sale>();
  let next: string | null = null;
  for (const list of await Promise.all(
    states.map((state) => api.list<Sale>(`/api/sales?state=${state}`, pages)),
  )) {
    if (list instanceof Refusal) return list;
    for (const sale of list.items) sales.set(sale.id, sale);
    next ??= list.next;
  }
  return { items: [...sales.values()], next };
}

function SaleCard({ product, sale, state }: Offer): VNode {
  const text = usePageText();
  return (
    <li class={`card sale-card ${state}`}>
      <Picture url={sale.imageUrl} />
      <Tags sale={sale} />
      <div class="sale-card-text">
        <h3>
          <Link href={`/sales/${sale.id}`}>{product.name ?? sale.title}</Link>
        </h3>
        {product.choices.length > 1 && (
          <p class="muted choice-count">{text.choices(product.choices.length)}</p>
        )}
        <Price sale={sale} />
        <Stock sales={product.choices.map((choice) => choice.sale)} state={state} />
        <Timing sale={sale} state={state} />
      </div>
    </li>
  );
}

function Shelf({ name, title, offers }: { name: string; title: string; offers: Offer[] }): VNode | null {
  if (offers.length === 0) return null;
  return (
    <section class={`shelf ${name}`} aria-labelledby={name}>
      <h2 id={name}>{title}</h2>
      <ul>
        {offers.map((offer) => (
          <SaleCard key={offer.sale.id} {...offer} />
        ))}
      </ul>
    </section>
  );
}

/** The sales that start at `slot` in the operator's order, or without one all sales by their state. */
function Sales({ slot, now }: { slot: string | undefined; now: number }): VNode {
  const { publicApi } = useSite();
  const { zonedTime } = useFormat();
  const text = usePageText();
  const [pages, setPages] = useState(1);
  const { data, refusal } = useLive({
    load: () => (slot ? loadSlot(slot, pages) : loadSales(publicApi, pages)),
    key: pages,
    event: 'sale',
    apply: (page, event) => ({ ...page, items: withEvent(page.items, event) }),
    hintsAtMore: (page, event) =>
      page !== undefined && (slot ?? event.startsAt) === event.startsAt && lacksNews(page.items, event),
  });
  const products = useMemo(
    () => productsOf((data?.items ?? []).filter(({ startsAt }) => (slot ?? startsAt) === startsAt)),
    [data],
  );

  const offers = products.map((product): Offer => {
    const sale = bestSale(
      product.choices.map((choice) => choice.sale),
      now,
    );
    return { product, sale, state: stateAt(sale, now) };
  });
  const shelves = SHELVES.map(({ name, states }) => {
    const shelf = states.flatMap((state) => offers.filter((offer) => offer.state === state));
    if (name === 'over') shelf.sort((a, b) => Date.parse(b.sale.endsAt) - Date.parse(a.sale.endsAt));
    return <Shelf key={name} name={name} title={text.shelves[name]} offers={shelf} />;
  });
  return (
    <>
      {data ? <Stale refusal={refusal} /> : <Pending refusal={refusal} />}
      {data?.items.length === 0 && (
        <Empty icon="bolt">
          <p>{text.noSales}</p>
        </Empty>
      )}
      {slot ? <Shelf name="slot" title={zonedTime(slot)} offers={offers} /> : shelves}
      <ShowMore next={data?.next ?? null} onClick={() => setPages(pages + 1)} />
    </>
  );
}

export function SalesPage(): VNode {
  const now = useNow(useSite().clock);
  const text = usePageText();
  useTitle(text.salesTitle);
  const { data: slots, refusal } = useLive({
    load: loadSlots,
    event: 'sale',
    apply: (all) => all,
    hintsAtMore: (all, event) => all?.items.every(({ startsAt }) => startsAt !== event.startsAt) ?? false,
  });
  // The choice is in the history, so that Back from a product returns to its slot.
  const [chosen, setChosen] = useState((history.state as { slot?: string } | null)?.slot);
  function choose(slot: string): void {
    history.replaceState({ slot }, '');
    setChosen(slot);
  }
  // The slot that was current at first stays, so that the list does not change under a finger.
  const first = useRef<string | undefined>(undefined);
  first.current ??= slots?.current ?? undefined;
  const tabs = slots && needsTabs(slots, now) ? slots.items : [];
  const slot =
    [chosen, first.current, slots?.current].find((one) => tabs.some((tab) => tab.startsAt === one)) ??
    undefined;
  return (
    <>
      <div class="page-head">
        <h1>{text.salesTitle}</h1>
        <p class="muted">{text.salesLead}</p>
      </div>
      {slot && <SlotTabs slots={tabs} chosen={slot} now={now} choose={choose} />}
      {slots ? <Sales key={slot} slot={slot} now={now} /> : <Pending refusal={refusal} />}
    </>
  );
}
