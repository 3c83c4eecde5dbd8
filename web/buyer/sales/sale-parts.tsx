import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Sale, SaleState } from '../../../core/api/sales.ts';
import { useFormat } from '../../shared/format.ts';
import { Countdown } from '../parts/countdown.tsx';
import { Icon } from '../parts/icon.tsx';
import { useText } from '../text/text.ts';

/** The title is always beside it, so the picture has no text of its own. */
export function Picture({ url }: { url: string | null | undefined }): VNode {
  const [broken, setBroken] = useState<string>();
  return (
    <div class="picture">
      {url && url !== broken ? (
        <img src={url} alt="" loading="lazy" onError={() => setBroken(url)} />
      ) : (
        <Icon name="bag" />
      )}
    </div>
  );
}

export function Price({ sale: { priceMinor, listPriceMinor, currency } }: { sale: Sale }): VNode {
  const { money } = useFormat();
  const text = useText();
  return (
    <p class="price">
      <strong>{priceMinor === 0 ? text.free : money(priceMinor, currency)}</strong>{' '}
      {listPriceMinor !== null && listPriceMinor > priceMinor && (
        <s>
          <span class="visually-hidden">{text.listPrice} </span>
          {money(listPriceMinor, currency)}
        </s>
      )}
    </p>
  );
}

export function Tags({ sale }: { sale: Sale }): VNode {
  const { priceMinor, listPriceMinor, mode, audience, earlyAccess, state } = sale;
  const text = useText();
  // Rounded down: a shop must not claim more than it gives.
  const percent = listPriceMinor ? Math.floor((100 * (listPriceMinor - priceMinor)) / listPriceMinor) : 0;
  return (
    <p class="tags">
      {percent > 0 && <span class="badge discount">{text.discount(percent)}</span>}
      {mode !== 'first_come' && <span class="badge rule">{text[mode]}</span>}
      {audience && <span class="badge rule">{text.membersOnly}</span>}
      {earlyAccess.length > 0 && state === 'upcoming' && <span class="badge rule">{text.earlyAccess}</span>}
    </p>
  );
}

/** How much is left of one sale, or of all the sizes of a product. A raffle hands out nothing before its draw. */
export function Stock({ sales, state }: { sales: Sale[]; state: SaleState }): VNode | null {
  const { count } = useFormat();
  const text = useText();
  const stock = sales.reduce((sum, sale) => sum + sale.stock, 0);
  const remaining = sales.reduce((sum, sale) => sum + sale.remaining, 0);
  if (sales.every((sale) => sale.calledOff)) return null;
  if (sales[0]?.mode === 'raffle') return <p class="stock">{text.toBeDrawn(count(stock))}</p>;
  if (state === 'ended') return <p class="stock">{text.soldOf(count(stock - remaining), count(stock))}</p>;
  return (
    <p class="stock">
      <span class="stock-bar">
        <span style={{ width: `${stock && (100 * remaining) / stock}%` }} />
      </span>
      {text.leftOf(count(remaining), count(stock))}
    </p>
  );
}

/** The countdown that matters now, or else the state. */
export function Timing({ sale, state }: { sale: Sale; state: SaleState }): VNode {
  const text = useText();
  if (sale.calledOff) return <span class="countdown">{text.calledOff}</span>;
  if (state === 'upcoming') return <Countdown label={text.startsIn} to={sale.startsAt} />;
  if (state === 'sold_out' && sale.waitlist) return <span class="countdown">{text.lineOpen}</span>;
  if (state !== 'open') return <span class="countdown">{text.states[state]}</span>;
  return <Countdown label={sale.mode === 'raffle' ? text.drawIn : text.endsIn} to={sale.endsAt} />;
}
