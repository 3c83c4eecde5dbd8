import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Campaign } from '../../../core/api/campaigns.ts';
import type { Envelope } from '../../../core/api/envelopes.ts';
import { Refusal } from '../../../core/refusal.ts';
import { useNow } from '../../shared/clock.ts';
import { Link, useTitle } from '../../shared/router.tsx';
import { useLive } from '../live.ts';
import { Action } from '../parts/action.tsx';
import { Icon } from '../parts/icon.tsx';
import { Pending, Stale } from '../parts/placeholder.tsx';
import { SignIn } from '../parts/sign-in.tsx';
import { useSite } from '../site.tsx';
import { useText } from '../text/text.ts';
import { EnvelopeFace, EnvelopeNews, OpenablePacket, Packet } from './packet.tsx';

/** How long a finished envelope keeps its place from the next, for its last answers to be seen. */
const LINGER_MS = 5000;

const isOn = ({ state }: Envelope): boolean => state === 'upcoming' || state === 'open';

/** The campaign's envelope is the earliest that is still on. */
function withNews(campaign: Campaign, news: Envelope): Campaign {
  const { envelope } = campaign;
  const replaces =
    !envelope ||
    envelope.id === news.id ||
    (isOn(news) && (!isOn(envelope) || news.startsAt < envelope.startsAt));
  return replaces ? { ...campaign, envelope: news } : campaign;
}

/** The campaign's envelope, or the one before it for as long as what the user got should stay in view. */
function useShownEnvelope(current: Envelope | null | undefined): Envelope | undefined {
  const now = useNow(useSite().clock);
  const shown = useRef<{ envelope: Envelope; at: number } | undefined>(undefined);
  const last = shown.current;
  const mayLinger = (next: Envelope): boolean => Date.parse(next.startsAt) - now > LINGER_MS;
  if (
    last &&
    (!current || (current.id !== last.envelope.id && now - last.at < LINGER_MS && mayLinger(current)))
  ) {
    return isOn(last.envelope) ? { ...last.envelope, state: 'ended' } : last.envelope;
  }
  if (current) shown.current = { envelope: current, at: now };
  return current ?? undefined;
}

function Enrol({ id, onEnrolled }: { id: string; onEnrolled: () => Promise<void> }): VNode {
  const { api } = useSite();
  const text = useText();
  const [attempt, setAttempt] = useState<'sending' | Refusal>();

  async function enrol(): Promise<void> {
    setAttempt('sending');
    const answer = await api.call('POST', `/api/campaigns/${id}/enrolment`);
    await onEnrolled();
    setAttempt(answer instanceof Refusal ? answer : undefined);
  }

  return (
    <>
      <Action class="button gold large" busy={attempt === 'sending'} onClick={enrol}>
        {text.enrol}
      </Action>
      {attempt instanceof Refusal && (
        <p class="notice bad" role="alert">
          {text.refusals[attempt.code]}
        </p>
      )}
    </>
  );
}

export function CampaignPage({ id }: { id: string }): VNode {
  const { api, buyer } = useSite();
  const text = useText();
  const live = useLive({
    load: () => api.get<Campaign>(`/api/campaigns/${id}`),
    event: 'campaign',
    apply: (campaign, event) => (event.id === id ? withNews(campaign, event.envelope) : campaign),
    // The next envelope may have been announced while this one was still open.
    hintsAtMore: (_campaign, event) => event.id === id && !isOn(event.envelope),
  });
  const campaign = live.data;
  useTitle(campaign?.title);
  const envelope = useShownEnvelope(campaign?.envelope);
  if (!campaign) return <Pending refusal={live.refusal} />;

  const mayGrab = buyer && (campaign.enrolled || campaign.enrolment === 'none');
  const wayIn = (
    <>
      {!buyer && <SignIn class="button gold large" label={text.signInToJoin} />}
      {buyer && !mayGrab && campaign.enrolment === 'self' && <Enrol id={id} onEnrolled={live.reload} />}
      {buyer && !mayGrab && campaign.enrolment === 'operator' && <p class="notice">{text.byInvitation}</p>}
    </>
  );
  return (
    <>
      <h1 class="page-head centred">{campaign.title}</h1>
      <div class="envelope">
        <Stale refusal={live.refusal} />
        {envelope && mayGrab && <OpenablePacket key={envelope.id} envelope={envelope} />}
        {envelope && !mayGrab && (
          <EnvelopeFace envelope={envelope}>
            <EnvelopeNews envelope={envelope} />
            {wayIn}
          </EnvelopeFace>
        )}
        {!envelope && (
          <Packet greeting={text.nothingAnnounced}>
            <p>{text.stayTuned}</p>
            {wayIn}
          </Packet>
        )}
        <section class="card rules">
          <h2>{text.howItWorks}</h2>
          <div class="claim-status" role="status">
            {campaign.enrolled && campaign.enrolment !== 'none' && <p class="notice good">{text.enrolled}</p>}
            {campaign.envelope && (
              <p class="visually-hidden">{text.envelopeStates[campaign.envelope.state]}</p>
            )}
          </div>
          <ul class="terms">
            <li>
              <Icon name="clock" />
              {text.campaignTiming(campaign.noticeSeconds, campaign.openSeconds)}
            </li>
            <li>
              <Icon name="user" />
              {text.dailyLimit(campaign.dailyLimit)}
            </li>
          </ul>
          {mayGrab && envelope && envelope.state !== 'upcoming' && (
            <Link class="button" href={`/envelopes/${envelope.id}`}>
              {text.whoGotWhat}
            </Link>
          )}
        </section>
      </div>
    </>
  );
}
