import { useEffect, useRef, useState } from 'preact/hooks';
import type { Sale, SaleState } from '../../../core/api/sales.ts';
import { Refusal } from '../../../core/refusal.ts';
import type { Api } from '../../shared/api.ts';
import { useNow } from '../../shared/clock.ts';
import type { Progress, ShownPrice } from '../claim/claim.ts';
import { useLive } from '../live.ts';
import { useProgress } from '../own/use-own.ts';
import { followMsOf } from '../queue/place.ts';
import { useSite } from '../site.tsx';
import { useSummons } from '../use-stream.ts';
import { lacksNews, type Product, productOf, stateAt, withEvent } from './products.ts';

/** A product with one of its sales chosen, as it stands for this buyer. */
export type Offer = {
  product: Product;
  heading: string;
  sale: Sale;
  /** The same sale with the buyer's own start, and its state by that. */
  own: Sale;
  state: SaleState;
  progress: Progress;
  /** Whether the progress has been read yet. */
  isKnown: boolean;
  now: number;
  choose: (saleId: string) => void;
  reload: () => unknown;
  reprice: (price: ShownPrice | undefined) => void;
};

/** The sale, followed by the others of its group. */
async function loadWithGroup(api: Api, id: string): Promise<Sale[] | Refusal> {
  const sale = await api.get<Sale>(`/api/sales/${id}`);
  if (sale instanceof Refusal) return sale;
  if (!sale.groupId) return [sale];
  const group = await api.list<Sale>(`/api/sales?groupId=${sale.groupId}`);
  return group instanceof Refusal ? group : [sale, ...group.items.filter((other) => other.id !== id)];
}

/** Has the buyer's standing read again when an operator changes who may buy the sale, or from when. */
function useAccessChanges(sale: Sale | undefined): void {
  const { own, buyer, stream } = useSite();
  const summon = useSummons(() => buyer && sale && own.claimOn(`/api/sales/${sale.id}`).refresh());
  const terms = JSON.stringify([sale?.audience, sale?.earlyAccess]);
  const before = useRef({ id: sale?.id, terms });
  useEffect(() => {
    if (before.current.id === sale?.id && before.current.terms !== terms) summon(stream.spreadMs);
    before.current = { id: sale?.id, terms };
  }, [sale?.id, terms]);
}

/** A sale and its group, kept true. */
export function useOffer(
  id: string,
  onChosen?: (saleId: string) => void,
): { offer?: Offer; refusal?: Refusal } {
  const site = useSite();
  const [chosenId, setChosenId] = useState(id);
  const chosenOf = (all: Sale[] = []): Sale | undefined => all.find((it) => it.id === chosenId) ?? all[0];
  const { data, refusal, reload, correct } = useLive({
    load: () => loadWithGroup(site.publicApi, id),
    event: 'sale',
    apply: withEvent,
    hintsAtMore: (all = [], event) =>
      (event.id === id ||
        all.some((it) => it.id === event.id || (it.groupId && it.groupId === event.groupId))) &&
      lacksNews(all, event),
    crowdMs(all) {
      const sale = chosenOf(all);
      return sale?.mode === 'queue' ? followMsOf(sale) : undefined;
    },
  });
  const sale = chosenOf(data);
  useProgress();
  useAccessChanges(sale);
  const claim = sale && site.own.claimOn(`/api/sales/${sale.id}`);
  const startsAt = (sale?.earlyAccess.length ? claim?.progress.startsAt : undefined) ?? sale?.startsAt;
  const now = useNow(site.clock, startsAt ? Date.parse(startsAt) : 0);
  if (!data || !sale || !claim || !startsAt) return { refusal };

  const product = productOf(data);
  const own = { ...sale, startsAt };
  const offer: Offer = {
    product,
    heading: product.name ?? sale.title,
    sale,
    own,
    state: stateAt(own, now),
    progress: claim.progress,
    isKnown: claim.isKnown,
    now,
    choose(saleId) {
      setChosenId(saleId);
      onChosen?.(saleId);
    },
    reload,
    reprice: (price) => correct((all) => all.map((it) => (it.id === sale.id ? { ...it, ...price } : it))),
  };
  return { offer, refusal };
}
