import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Campaign } from '../../../core/api/campaigns.ts';
import type { Envelope } from '../../../core/api/envelopes.ts';
import { useFormat } from '../../shared/format.ts';
import { Link, useTitle } from '../../shared/router.tsx';
import { useLive } from '../live.ts';
import { useOwn } from '../own/use-own.ts';
import { Countdown } from '../parts/countdown.tsx';
import { Pending, Stale } from '../parts/placeholder.tsx';
import { RefundNews } from '../parts/refund-news.tsx';
import { SignIn } from '../parts/sign-in.tsx';
import { useResource } from '../resource.ts';
import { useSite } from '../site.tsx';
import { usePageText } from '../text/page-text.ts';
import { EnvelopeFace, EnvelopeNews, OpenablePacket, Packet } from './packet.tsx';
import { Shares } from './shares.tsx';

/** The stream tells only of a campaign's envelopes. Others can be claimed from at any time until they are over. */
const isPrivate = ({ campaignId, state, claimedMinor, refundedMinor, amountMinor }: Envelope): boolean =>
  !campaignId && state !== 'expired' && claimedMinor + refundedMinor < amountMinor;

function useCampaign(id: string | null | undefined): Campaign | undefined {
  const { api } = useSite();
  return useResource(async () => (id ? api.get<Campaign>(`/api/campaigns/${id}`) : undefined), { key: id })
    .data;
}

function CopyLink({ id }: { id: string }): VNode {
  const text = usePageText();
  const field = useRef<HTMLInputElement>(null);
  const [news, setNews] = useState<'copied' | 'copyByHand'>();
  const link = `${location.origin}/envelopes/${id}`;

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(link);
      setNews('copied');
    } catch {
      // Plain HTTP and some in-app browsers have no clipboard to write to.
      field.current?.select();
      setNews('copyByHand');
    }
  }

  return (
    <section class="card copy-link">
      <label class="field">
        {text.shareLink}
        <input class="input" readOnly value={link} ref={field} />
      </label>
      <button type="button" class="button" onClick={copy}>
        {text.copyLink}
      </button>
      <p class="hint" role="status">
        {text[news ?? 'linkWarning']}
      </p>
    </section>
  );
}

function Unfunded({ envelope }: { envelope: Envelope }): VNode {
  const { money } = useFormat();
  const text = usePageText();
  const { state, payBy, checkoutUrl, amountMinor, currency } = envelope;
  return (
    <EnvelopeFace envelope={envelope}>
      <EnvelopeNews envelope={envelope} />
      {state === 'unpaid' && payBy && <Countdown label={text.payIn} to={payBy} />}
      {state === 'unpaid' && checkoutUrl && (
        <a class="button gold large" href={checkoutUrl}>
          {text.pay(money(amountMinor, currency))}
        </a>
      )}
    </EnvelopeFace>
  );
}

function SignedIn({ id }: { id: string }): VNode {
  const { api } = useSite();
  const text = usePageText();
  const { data, refusal, reload } = useLive({
    load: () => api.get<Envelope>(`/api/envelopes/${id}`),
    event: 'campaign',
    apply: (envelope, event) => (event.envelope.id === id ? { ...envelope, ...event.envelope } : envelope),
    hintsAtMore: (envelope, event) => !envelope && event.envelope.id === id,
    isPrivate,
  });
  useOwn(reload, { atStake: false });
  const campaign = useCampaign(data?.campaignId);
  if (!data) return <Pending refusal={refusal} />;

  const funded = data.state !== 'unpaid' && data.state !== 'expired';
  return (
    <div class="envelope">
      <h1 class="visually-hidden">{text.anEnvelope}</h1>
      <Stale refusal={refusal} />
      {funded ? <OpenablePacket envelope={data} campaign={campaign} /> : <Unfunded envelope={data} />}
      {(funded || data.refund) && (
        <div class="stack">
          <div class="claim-status" role="status">
            {data.refund && <RefundNews refund={data.refund} currency={data.currency} />}
          </div>
          {(data.state === 'open' || data.state === 'upcoming') && !data.campaignId && <CopyLink id={id} />}
          {campaign && (
            <Link class="button" href={`/campaigns/${campaign.id}`}>
              {text.toCampaign(campaign.title)}
            </Link>
          )}
          {funded && <Shares envelope={data} />}
        </div>
      )}
    </div>
  );
}

export function EnvelopePage({ id }: { id: string }): VNode {
  const { buyer } = useSite();
  const text = usePageText();
  useTitle(text.anEnvelope);
  if (buyer) return <SignedIn id={id} />;
  return (
    <div class="envelope">
      <h1 class="visually-hidden">{text.anEnvelope}</h1>
      <Packet from={text.anEnvelope} greeting={text.defaultGreeting}>
        <SignIn class="button gold large" label={text.signInToOpen} />
      </Packet>
    </div>
  );
}
