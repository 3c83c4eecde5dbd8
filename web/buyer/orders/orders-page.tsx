import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Page } from '../../../core/api/fields.ts';
import type { Order } from '../../../core/api/orders.ts';
import type { OwnClaim } from '../../../core/api/own.ts';
import { Refusal } from '../../../core/refusal.ts';
import type { Api } from '../../shared/api.ts';
import { Link, useTitle } from '../../shared/router.tsx';
import { holds } from '../claim/claim.ts';
import { placeWatchMs, useOwn } from '../own/use-own.ts';
import { ShowMore } from '../parts/paged.tsx';
import { Empty, Pending, Stale } from '../parts/placeholder.tsx';
import { SignIn } from '../parts/sign-in.tsx';
import { useResource } from '../resource.ts';
import { useSite } from '../site.tsx';
import { usePageText } from '../text/page-text.ts';
import { POLL_MS } from '../use-stream.ts';
import { ClaimCard, OrderCard } from './cards.tsx';

type Belongings = { claims: OwnClaim[]; orders: Page<Order> };

/** One after the other, so that a claim which becomes an order meanwhile is in at least one of them. */
async function load(api: Api, pages: number): Promise<Belongings | Refusal> {
  const claims = await api.get<{ items: OwnClaim[] }>('/api/claims');
  if (claims instanceof Refusal) return claims;
  const orders = await api.list<Order>('/api/orders', pages);
  if (orders instanceof Refusal) return orders;
  const isOrdered = ({ saleId }: OwnClaim): boolean =>
    orders.items.some((order) => order.saleId === saleId && holds({ status: 'ordered', order }));
  return { claims: claims.items.filter((claim) => !isOrdered(claim)), orders };
}

function watchMsOf({ result }: OwnClaim): number {
  if (result.status === 'waiting') return placeWatchMs(result.position);
  return result.status === 'queued' ? POLL_MS.closely : Infinity;
}

function Orders(): VNode {
  const { api } = useSite();
  const text = usePageText();
  const [pages, setPages] = useState(1);
  const { data, refusal, reload } = useResource(() => load(api, pages), { key: pages });
  useOwn(reload, { everyMs: Math.min(...(data?.claims ?? []).map(watchMsOf)) });
  if (!data) return <Pending refusal={refusal} />;

  const { claims, orders } = data;
  if (claims.length + orders.items.length === 0) {
    return (
      <Empty icon="bag">
        <p>{text.noOrders}</p>
        <Link class="button" href="/">
          {text.seeSales}
        </Link>
      </Empty>
    );
  }
  const orderCards = (isUnpaid: boolean): VNode[] =>
    orders.items
      .filter(({ status }) => (status === 'unpaid') === isUnpaid)
      .map((order) => <OrderCard key={order.id} order={order} />);
  const claimCards = (isLost: boolean): VNode[] =>
    claims
      .filter(({ result }) => (result.status === 'rejected') === isLost)
      .map((claim) => <ClaimCard key={claim.saleId} {...claim} />);
  return (
    <>
      <Stale refusal={refusal} />
      <ul class="stack">
        {[...orderCards(true), ...claimCards(false), ...orderCards(false), ...claimCards(true)]}
      </ul>
      <ShowMore next={orders.next} onClick={() => setPages(pages + 1)} />
    </>
  );
}

export function OrdersPage(): VNode {
  const { buyer } = useSite();
  const text = usePageText();
  useTitle(text.ordersTitle);
  return (
    <div class="narrow">
      <h1 class="page-head">{text.ordersTitle}</h1>
      {buyer ? (
        <Orders />
      ) : (
        <Empty icon="bag">
          <SignIn label={text.signInForOrders} />
        </Empty>
      )}
    </div>
  );
}
