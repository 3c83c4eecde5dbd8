import type { VNode } from 'preact';
import type { Result } from '../../../core/api/claims.ts';
import type { Sale, SaleState } from '../../../core/api/sales.ts';
import type { RefusalCode } from '../../../core/refusal.ts';
import { useFormat } from '../../shared/format.ts';
import { holds } from '../claim/claim.ts';
import { Icon, type IconName } from '../parts/icon.tsx';
import { lengthOf, placeOf } from '../queue/place.ts';
import { QueueOutlook } from '../queue/queue-outlook.tsx';
import type { Messages } from '../text/catalogues.ts';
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
  return sale.waitlist || sale.mode === 'queue' ? 'waited' : 'other';
}

/** Why an entry, a place or a try came to nothing. The last is no news while there may be another. */
function lossOf(text: Messages, reason: RefusalCode, { mode }: Sale, state: SaleState): string | undefined {
  if (reason === 'removed') return text.refusals.removed;
  // An entry that is dismissed as `ended` took part in no draw.
  if (mode === 'first_come' || reason === 'ended') return state === 'ended' ? text.refusals.ended : undefined;
  if (reason === 'limit_reached') return text.passedOver;
  if (reason === 'not_eligible') return text.passedOverOutsider;
  if (reason !== 'sold_out') return text.refusals[reason];
  return mode === 'raffle' ? text.notDrawn : text.queueMissed;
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
      if (sale.mode === 'queue') {
        const detail = state === 'upcoming' ? text.shuffleAt(zonedTime(sale.startsAt)) : text.shuffling;
        return <Banner tone="info" icon="ticket" title={text.queueEntered} detail={detail} />;
      }
      const detail = state === 'ended' ? text.drawing : text.drawAt(zonedTime(sale.endsAt));
      return <Banner tone="info" icon="ticket" title={text.entered} detail={detail} />;
    }
    case 'waiting': {
      const place = count(placeOf(result, sale));
      const [title, detail] = {
        first_come: [text.position(place), text.lineTerms] as const,
        raffle: [text.runnerUp, text.runnerUpPlace(place)] as const,
        queue: [text.queuePlace(place), text.queueKeeps] as const,
      }[sale.mode];
      return <Banner tone="info" icon="clock" title={title} detail={detail} />;
    }
    case 'rejected': {
      const loss = lossOf(text, result.reason, sale, state);
      return loss ? <p class="notice">{loss}</p> : null;
    }
    default:
      return null;
  }
}

type ProspectsProps = { sale: Sale; state: SaleState; result?: Result };

/** What someone without an order can still hope for. It promises no more than the unpaid units. */
export function Prospects({ sale, state, result }: ProspectsProps): VNode | null {
  const { count, zonedTime } = useFormat();
  const text = useText();
  if (sale.calledOff) return null;
  if (sale.mode === 'queue') {
    const place = result?.status === 'waiting' ? placeOf(result, sale) : undefined;
    if (state === 'ended' && !place) return null;
    if (sale.drawn !== null) return <QueueOutlook {...{ sale, state }} place={place ?? lengthOf(sale) + 1} />;
    if (sale.entered > 0) return <p class="hint">{text.joinedSoFar(count(sale.entered))}</p>;
    return sale.queueOpensAt ? <p class="hint">{text.queueOpensAt(zonedTime(sale.queueOpensAt))}</p> : null;
  }
  if (state === 'paused') return <p class="hint">{text.pausedHint}</p>;
  if (state !== 'sold_out' && !(state === 'ended' && sale.waiting > 0)) return null;
  return (
    <p class="hint">
      {sale.unpaid > 0 ? text.mayReturn(sale.unpaid, count(sale.unpaid)) : text.noneUnpaid}{' '}
      {sale.waiting > 0 && text.inLine(sale.waiting, count(sale.waiting))}
    </p>
  );
}
