import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Campaign } from '../../../core/api/campaigns.ts';
import type { Envelope } from '../../../core/api/envelopes.ts';
import { Refusal } from '../../../core/refusal.ts';
import { Link, useTitle } from '../../shared/router.tsx';
import { useLive } from '../live.ts';
import { Action } from '../parts/action.tsx';
import { Icon } from '../parts/icon.tsx';
import { Pending, Stale } from '../parts/placeholder.tsx';
import { SignIn } from '../parts/sign-in.tsx';
import { useSite } from '../site.tsx';
import { useText } from '../text/text.ts';
import { EnvelopeFace, EnvelopeNews, OpenablePacket, Packet } from './packet.tsx';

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
    apply: (campaign, event) => (event.id === id ? { ...campaign, envelope: event.envelope } : campaign),
  });
  const campaign = live.data;
  useTitle(campaign?.title);

  // A finished envelope leaves the campaign at once, but what the user got should stay until the next one.
  const last = useRef<Envelope | undefined>(undefined);
  if (campaign?.envelope) last.current = campaign.envelope;
  const envelope = campaign?.envelope ?? (last.current && finished(last.current));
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
          {buyer && envelope && envelope.state !== 'upcoming' && (
            <Link class="button" href={`/envelopes/${envelope.id}`}>
              {text.whoGotWhat}
            </Link>
          )}
        </section>
      </div>
    </>
  );
}

const finished = (envelope: Envelope): Envelope =>
  envelope.state === 'open' || envelope.state === 'upcoming' ? { ...envelope, state: 'ended' } : envelope;
