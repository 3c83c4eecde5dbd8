import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Page } from '../../../core/api/fields.ts';
import type { Sale, SaleState } from '../../../core/api/sales.ts';
import { Refusal } from '../../../core/refusal.ts';
import type { Api } from '../../shared/api.ts';
import { useNow } from '../../shared/clock.ts';
import { Link, useTitle } from '../../shared/router.tsx';
import { useLive } from '../live.ts';
import { ShowMore } from '../parts/paged.tsx';
import { Empty, Pending, Stale } from '../parts/placeholder.tsx';
import { useSite } from '../site.tsx';
import { useText } from '../text/text.ts';
import { bestSale, lacksNews, type Product, productsOf, stateAt, withEvent } from './products.ts';
import { Picture, Price, Stock, Tags, Timing } from './sale-parts.tsx';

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
  const text = useText();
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

export function SalesPage(): VNode {
  const { publicApi, clock } = useSite();
  const text = useText();
  const now = useNow(clock);
  const [pages, setPages] = useState(1);
  const { data, refusal } = useLive({
    load: () => loadSales(publicApi, pages),
    key: pages,
    event: 'sale',
    apply: (page, event) => ({ ...page, items: withEvent(page.items, event) }),
    hintsAtMore: (page, event) => page !== undefined && lacksNews(page.items, event),
  });
  const products = useMemo(() => productsOf(data?.items ?? []), [data]);
  useTitle(text.salesTitle);

  const offers = products.map((product): Offer => {
    const sale = bestSale(product, now);
    return { product, sale, state: stateAt(sale, now) };
  });
  return (
    <>
      <div class="page-head">
        <h1>{text.salesTitle}</h1>
        <p class="muted">{text.salesLead}</p>
      </div>
      {data ? <Stale refusal={refusal} /> : <Pending refusal={refusal} />}
      {data?.items.length === 0 && (
        <Empty icon="bolt">
          <p>{text.noSales}</p>
        </Empty>
      )}
      {SHELVES.map(({ name, states }) => {
        const shelf = states.flatMap((state) => offers.filter((offer) => offer.state === state));
        if (shelf.length === 0) return null;
        if (name === 'over') shelf.sort((a, b) => Date.parse(b.sale.endsAt) - Date.parse(a.sale.endsAt));
        return (
          <section key={name} class={`shelf ${name}`} aria-labelledby={name}>
            <h2 id={name}>{text.shelves[name]}</h2>
            <ul>
              {shelf.map((offer) => (
                <SaleCard key={offer.sale.id} {...offer} />
              ))}
            </ul>
          </section>
        );
      })}
      <ShowMore next={data?.next ?? null} onClick={() => setPages(pages + 1)} />
    </>
  );
}
