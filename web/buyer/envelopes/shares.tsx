import type { VNode } from 'preact';
import type { Envelope, Share } from '../../../core/api/envelopes.ts';
import { useFormat } from '../../shared/format.ts';
import { useOwn } from '../own/use-own.ts';
import { Icon } from '../parts/icon.tsx';
import { ShowMore, usePaged } from '../parts/paged.tsx';
import { useRefusalWords } from '../parts/refused.tsx';
import { usePageText } from '../text/page-text.ts';

function ShareRow({ share, currency }: { share: Share; currency: string }): VNode {
  const { money } = useFormat();
  const text = usePageText();
  const name = share.name || text.someone;
  return (
    <li>
      <span class="avatar" aria-hidden="true">
        {Array.from(name)[0]}
      </span>
      <span class="row-text">
        <bdi>{name}</bdi> {share.mine && <span class="badge bad">{text.you}</span>}
      </span>
      <span class="row-amount">
        {money(share.amountMinor, currency)}
        {share.luckiest && (
          <small class="luckiest">
            <Icon name="crown" />
            {text.luckiest}
          </small>
        )}
      </span>
    </li>
  );
}

/** Who got what. */
export function Shares({ envelope }: { envelope: Envelope }): VNode {
  const { money, count } = useFormat();
  const text = usePageText();
  const { id, shares, sharesLeft, claimedMinor, amountMinor, refundedMinor, currency } = envelope;
  const list = usePaged<Share>(`/api/envelopes/${id}/shares`, claimedMinor);
  useOwn(list.reload, { resting: list.refusal === undefined });
  const words = useRefusalWords('envelope');
  return (
    <section class="card rows">
      <header>
        <h2>{text.whoGotWhat}</h2>
        <p class="muted">
          {text.opened(count(shares - sharesLeft), count(shares))} · {money(claimedMinor, currency)} /{' '}
          {money(amountMinor, currency)}
        </p>
      </header>
      <ul>
        {list.data?.items.map((share, index) => (
          <ShareRow key={index} share={share} currency={currency} />
        ))}
      </ul>
      {list.refusal && (
        <p class="hint">
          {list.refusal.code === 'not_enrolled' ? text.sharesForMembers : words(list.refusal)}
        </p>
      )}
      {list.data?.items.length === 0 && <p class="hint">{text.noShares}</p>}
      {refundedMinor > 0 && <p class="hint">{text.refunded(money(refundedMinor, currency))}</p>}
      <ShowMore next={list.data?.next ?? null} onClick={list.showMore} />
    </section>
  );
}
