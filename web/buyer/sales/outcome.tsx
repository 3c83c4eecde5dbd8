import type { VNode } from 'preact';
import type { Result } from '../../../core/api/claims.ts';
import type { Sale, SaleState } from '../../../core/api/sales.ts';
import { useFormat } from '../../shared/format.ts';
import { holds } from '../claim/claim.ts';
import { Icon, type IconName } from '../parts/icon.tsx';
import { useText } from '../text/text.ts';

type BannerProps = { tone: 'good' | 'info'; icon: IconName; title: string; detail: string };

function Banner({ tone, icon, title, detail }: BannerProps): VNode {
  return (
    <div class={`notice banner ${tone}`}>
      <Icon name={icon} />
      <p>
        <strong>{title}</strong> {detail}
      </p>
    </div>
  );
}

function calledOffCase(result: Result, sale: Sale): 'kept' | 'cancelled' | 'entered' | 'waited' | 'other' {
  if (result.status === 'ordered') {
    const { status } = result.order;
    if (status === 'paid' || status === 'confirmed') return 'kept';
    return status === 'expired' ? 'other' : 'cancelled';
  }
  if (result.status === 'none') return 'other';
  if (sale.mode === 'raffle') return 'entered';
  return sale.waitlist ? 'waited' : 'other';
}

/** A buyer's result, in words. */
export function Outcome({
  result,
  sale,
  state,
}: {
  result: Result;
  sale: Sale;
  state: SaleState;
}): VNode | null {
  const { count, money, zonedTime } = useFormat();
  const text = useText();
  if (sale.calledOff) {
    const news = calledOffCase(result, sale);
    if (news !== 'kept') return <p class="notice warn">{text.calledOffNews[news]}</p>;
  }
  switch (result.status) {
    case 'ordered': {
      const { status, quantity, amountMinor, currency } = result.order;
      if (!holds(result)) return <p class="notice">{text.orderNews[status]}</p>;
      const detail = text.orderSum(quantity, money(amountMinor, currency));
      return (
        <>
          <Banner tone="good" icon="check" title={text.orderNews[status]} detail={detail} />
          {sale.calledOff && <p class="notice">{text.calledOffNews.kept}</p>}
        </>
      );
    }
    case 'entered': {
      const detail = state === 'ended' ? text.drawing : text.drawAt(zonedTime(sale.endsAt));
      return <Banner tone="info" icon="ticket" title={text.entered} detail={detail} />;
    }
    case 'waiting':
      return (
        <Banner
          tone="info"
          icon="clock"
          title={text.position(count(result.position))}
          detail={text.lineTerms}
        />
      );
    case 'rejected':
      // Why an earlier try failed is no news while there may be another.
      if (state !== 'ended') return null;
      // An entry that is dismissed as `ended` took part in no draw.
      return (
        <p class="notice">
          {sale.mode === 'raffle' && result.reason !== 'ended' ? text.notDrawn : text.refusals.ended}
        </p>
      );
    default:
      return null;
  }
}

/** What someone without an order can still hope for. It promises no more than the unpaid units. */
export function Prospects({ sale, state }: { sale: Sale; state: SaleState }): VNode | null {
  const { count } = useFormat();
  const text = useText();
  if (sale.calledOff) return null;
  if (state === 'paused') return <p class="hint">{text.pausedHint}</p>;
  if (state !== 'sold_out' && !(state === 'ended' && sale.waiting > 0)) return null;
  return (
    <p class="hint">
      {sale.unpaid > 0 ? text.mayReturn(sale.unpaid, count(sale.unpaid)) : text.noneUnpaid}{' '}
      {sale.waiting > 0 && text.inLine(sale.waiting, count(sale.waiting))}
    </p>
  );
}
