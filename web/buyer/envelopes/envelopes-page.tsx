import type { VNode } from 'preact';
import type { ListedCampaign } from '../../../core/api/campaigns.ts';
import type { MyEnvelope } from '../../../core/api/envelopes.ts';
import { useFormat } from '../../shared/format.ts';
import { Link, useTitle } from '../../shared/router.tsx';
import { useLive } from '../live.ts';
import { useOwn } from '../own/use-own.ts';
import { Icon } from '../parts/icon.tsx';
import { ShowMore, usePaged } from '../parts/paged.tsx';
import { Empty, Pending } from '../parts/placeholder.tsx';
import { SignIn } from '../parts/sign-in.tsx';
import { useSite } from '../site.tsx';
import { usePageText } from '../text/page-text.ts';
import { SendForm } from './send-form.tsx';

function EnvelopeRow({ envelope }: { envelope: MyEnvelope }): VNode {
  const { money, zonedTime } = useFormat();
  const text = usePageText();
  const { id, sent, share, senderName, greeting, currency, refund, refundedMinor } = envelope;
  const origin = senderName ? text.envelopeFrom(senderName) : text.anEnvelope;
  return (
    <li>
      <span class="avatar red">
        <Icon name="envelope" />
      </span>
      <span class="row-text">
        <Link href={`/envelopes/${id}`}>{greeting || text.defaultGreeting}</Link>
        <small>{sent ? text.youSent(money(envelope.amountMinor, currency)) : origin}</small>
        {refund && <small>{text.refundLabels[refund.status](money(refund.amountMinor, currency))}</small>}
        {sent && refundedMinor > 0 && <small>{text.cameBack(money(refundedMinor, currency))}</small>}
        <small>{zonedTime(envelope.startsAt)}</small>
      </span>
      <span class="row-amount">
        {share && `+${money(share.amountMinor, currency)}`}
        {sent && <small>{text.envelopeStates[envelope.state]}</small>}
      </span>
    </li>
  );
}

function Campaigns(): VNode | null {
  const { api } = useSite();
  const text = usePageText();
  const { data } = useLive({
    load: () => api.get<{ items: ListedCampaign[] }>('/api/campaigns'),
    event: 'campaign',
    apply: (list) => list,
    hintsAtMore: (list, { id }) => list !== undefined && !list.items.some((campaign) => campaign.id === id),
  });
  if (!data?.items.length) return null;
  return (
    <section class="card rows campaigns">
      <header>
        <h2>{text.campaigns}</h2>
      </header>
      <ul>
        {data.items.map(({ id, title }) => (
          <li key={id}>
            <span class="avatar red">
              <Icon name="clock" />
            </span>
            <span class="row-text">
              <Link href={`/campaigns/${id}`}>{title}</Link>
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}

function MyEnvelopes(): VNode {
  const text = usePageText();
  const { data, refusal, reload, showMore } = usePaged<MyEnvelope>('/api/envelopes');
  useOwn(reload);
  return (
    <section class="card rows">
      <header>
        <h2>{text.myEnvelopes}</h2>
      </header>
      {!data && <Pending refusal={refusal} />}
      {data?.items.length === 0 && (
        <Empty icon="envelope">
          <p>{text.noEnvelopes}</p>
        </Empty>
      )}
      <ul>
        {data?.items.map((envelope) => (
          <EnvelopeRow key={envelope.id} envelope={envelope} />
        ))}
      </ul>
      <ShowMore next={data?.next ?? null} onClick={showMore} />
    </section>
  );
}

export function EnvelopesPage(): VNode {
  const { buyer, config } = useSite();
  const text = usePageText();
  useTitle(text.envelopesTitle);
  const maxMinor = buyer && config?.userEnvelopeMaxMinor;
  return (
    <div class={maxMinor ? undefined : 'narrow'}>
      <h1 class="page-head">{text.envelopesTitle}</h1>
      <Campaigns />
      {buyer ? (
        <div class="columns">
          {maxMinor && <SendForm maxMinor={maxMinor} onlyCurrency={config.userEnvelopeCurrency} />}
          <MyEnvelopes />
        </div>
      ) : (
        <Empty icon="envelope">
          <SignIn label={text.signInForEnvelopes} />
        </Empty>
      )}
    </div>
  );
}
