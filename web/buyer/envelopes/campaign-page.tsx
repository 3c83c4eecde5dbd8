import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Campaign } from '../../../core/api/campaigns.ts';
import type { Envelope } from '../../../core/api/envelopes.ts';
import { useNow } from '../../shared/clock.ts';
import { useFormat } from '../../shared/format.ts';
import { Link, useTitle } from '../../shared/router.tsx';
import { useLive } from '../live.ts';
import { useOwn, useProgress } from '../own/use-own.ts';
import { Countdown } from '../parts/countdown.tsx';
import { Icon } from '../parts/icon.tsx';
import { Pending, Stale } from '../parts/placeholder.tsx';
import { SignIn } from '../parts/sign-in.tsx';
import { useSite } from '../site.tsx';
import { usePageText } from '../text/page-text.ts';
import { EnvelopeFace, EnvelopeNews, OpenablePacket, Packet, stateAt } from './packet.tsx';
import { WayIn } from './way-in.tsx';

/** How long a finished envelope keeps its place from the next, for its last answers to be seen. */
const LINGER_MS = 5000;

const isOn = (state: Envelope['state']): boolean => state === 'upcoming' || state === 'open';

function withNews(campaign: Campaign, news: Envelope): Campaign {
  const announced = [...campaign.announced.filter(({ id }) => id !== news.id), news];
  return { ...campaign, announced: announced.sort((a, b) => a.startsAt.localeCompare(b.startsAt)) };
}

type Programme = { shown?: Envelope; previous?: Envelope; later: Envelope[] };

/** The first envelope that is still on, or the one before it for as long as what the user got should stay in view. */
function useProgramme(announced: Envelope[]): Programme {
  const { clock } = useSite();
  const seen = useRef<Omit<Programme, 'later'> & { onAt: number }>({ onAt: 0 }).current;
  const now = useNow(clock, announced[0] && Date.parse(announced[0].startsAt));
  const ahead = announced.filter((envelope) => isOn(stateAt(envelope, now)));
  const [next] = ahead;
  if (seen.shown) {
    const { id, state } = seen.shown;
    seen.shown = announced.find((it) => it.id === id) ?? {
      ...seen.shown,
      state: isOn(state) ? 'ended' : state,
    };
  }
  const mayLinger = !next || (now - seen.onAt < LINGER_MS && Date.parse(next.startsAt) - now > LINGER_MS);
  if (seen.shown?.id === next?.id) seen.onAt = now;
  else if (next && (!seen.shown || !mayLinger || isOn(stateAt(seen.shown, now))))
    Object.assign(seen, { previous: seen.shown, shown: next, onAt: now });
  seen.shown ??= announced.at(-1);
  return { ...seen, later: ahead.filter(({ id }) => id !== seen.shown?.id) };
}

function LastShare({ envelope: { id, currency } }: { envelope: Envelope }): VNode | null {
  const { money } = useFormat();
  const text = usePageText();
  useProgress();
  const { result } = useSite().own.claimOn(`/api/envelopes/${id}`).progress;
  if (result.status !== 'claimed') return null;
  return <p class="notice good">{text.lastShare(money(result.share.amountMinor, currency))}</p>;
}

function ComingNext({ envelopes }: { envelopes: Envelope[] }): VNode {
  const { money, count } = useFormat();
  const text = usePageText();
  return (
    <section class="card rows">
      <header>
        <h2>{text.comingNext}</h2>
      </header>
      <ul>
        {envelopes.map(({ id, amountMinor, currency, shares, startsAt }) => (
          <li key={id}>
            <span class="row-text">
              {text.envelopeHolds(money(amountMinor, currency), shares, count(shares))}
            </span>
            <Countdown label={text.opensIn} to={startsAt} />
          </li>
        ))}
      </ul>
    </section>
  );
}

export function CampaignPage({ id }: { id: string }): VNode {
  const { api, buyer } = useSite();
  const text = usePageText();
  const live = useLive({
    load: () => api.get<Campaign>(`/api/campaigns/${id}`),
    event: 'campaign',
    apply: (campaign, event) => (event.id === id ? withNews(campaign, event.envelope) : campaign),
  });
  useOwn(live.reload, { resting: true });
  const campaign = live.data;
  useTitle(campaign?.title);
  const { shown, previous, later } = useProgramme(campaign?.announced ?? []);
  if (!campaign) return <Pending refusal={live.refusal} />;

  const mayGrab = buyer && (campaign.enrolled || campaign.enrolment === 'none');
  const wayIn = buyer ? (
    !mayGrab && <WayIn campaign={campaign} />
  ) : (
    <SignIn class="button gold large" label={text.signInToJoin} />
  );
  return (
    <>
      <h1 class="page-head centred">{campaign.title}</h1>
      <div class="envelope">
        <Stale refusal={live.refusal} />
        {shown && mayGrab && <OpenablePacket key={shown.id} envelope={shown} campaign={campaign} />}
        {shown && !mayGrab && (
          <EnvelopeFace envelope={shown}>
            {wayIn}
            <EnvelopeNews envelope={shown} />
          </EnvelopeFace>
        )}
        {!shown && (
          <Packet greeting={text.nothingAnnounced}>
            {wayIn}
            <p>{text.stayTuned}</p>
          </Packet>
        )}
        <div class="stack">
          {previous && <LastShare envelope={previous} />}
          {later.length > 0 && <ComingNext envelopes={later} />}
          <section class="card rules">
            <h2>{text.howItWorks}</h2>
            <div class="claim-status" role="status">
              {campaign.enrolled && campaign.enrolment !== 'none' && (
                <p class="notice good">{text.enrolled}</p>
              )}
              {shown && <p class="visually-hidden">{text.envelopeStates[shown.state]}</p>}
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
            {mayGrab && shown && shown.state !== 'upcoming' && (
              <Link class="button" href={`/envelopes/${shown.id}`}>
                {text.whoGotWhat}
              </Link>
            )}
          </section>
        </div>
      </div>
    </>
  );
}
