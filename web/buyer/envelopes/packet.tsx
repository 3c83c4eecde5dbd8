import type { ComponentChildren, VNode } from 'preact';
import type { Campaign } from '../../../core/api/campaigns.ts';
import type { Envelope } from '../../../core/api/envelopes.ts';
import { Refusal } from '../../../core/refusal.ts';
import { stateIn } from '../../../core/state.ts';
import { useNow } from '../../shared/clock.ts';
import { useFormat } from '../../shared/format.ts';
import { ClaimStatus } from '../claim/claim-status.tsx';
import { useRefusal } from '../claim/use-refusal.ts';
import { useClaim } from '../own/use-own.ts';
import { Action } from '../parts/action.tsx';
import { Countdown } from '../parts/countdown.tsx';
import { useInView } from '../parts/in-view.ts';
import { Refused, useRefusalWords } from '../parts/refused.tsx';
import { LapseWarning } from '../parts/sign-in.tsx';
import { useSite } from '../site.tsx';
import { usePageText } from '../text/page-text.ts';
import { WayIn } from './way-in.tsx';

/** The state at `now`, so that an envelope opens and ends on the second without word from the server. */
export function stateAt({ state, startsAt, endsAt }: Envelope, now: number): Envelope['state'] {
  if (state !== 'upcoming' && state !== 'open') return state;
  const opensAt = state === 'upcoming' ? Date.parse(startsAt) : -Infinity;
  return stateIn(
    { opensAt, endsAt: Date.parse(endsAt), paused: false, hasRoom: true },
    now,
  ) as Envelope['state'];
}

type PacketProps = {
  from?: string;
  greeting: string;
  seal?: ComponentChildren;
  children?: ComponentChildren;
};

/** The red paper itself: a flap with the greeting, a seal, and room below. */
export function Packet({ from, greeting, seal, children }: PacketProps): VNode {
  return (
    <div class="packet">
      <div class="packet-flap">
        {from && <p class="packet-from">{from}</p>}
        <p class="packet-greeting">{greeting}</p>
      </div>
      {seal ?? <span class="seal blank" />}
      <div class="packet-body">{children}</div>
    </div>
  );
}

type FaceProps = Pick<PacketProps, 'seal' | 'children'> & { envelope: Envelope };

export function EnvelopeFace({ envelope: { senderName, greeting }, ...rest }: FaceProps): VNode {
  const text = usePageText();
  const from = senderName ? text.envelopeFrom(senderName) : text.anEnvelope;
  return <Packet from={from} greeting={greeting || text.defaultGreeting} {...rest} />;
}

/** What an envelope holds, and how long there is to wait or to grab. */
export function EnvelopeNews({ envelope }: { envelope: Envelope }): VNode {
  const { money, count } = useFormat();
  const text = usePageText();
  const state = stateAt(envelope, useNow(useSite().clock, Date.parse(envelope.startsAt)));
  return (
    <>
      {state === 'upcoming' && <Countdown label={text.opensIn} to={envelope.startsAt} />}
      {state === 'open' && <Countdown label={text.closesIn} to={envelope.endsAt} />}
      {state !== 'upcoming' && state !== 'open' && <p class="packet-news">{text.envelopeNews[state]}</p>}
      <p>
        {text.envelopeHolds(
          money(envelope.amountMinor, envelope.currency),
          envelope.shares,
          count(envelope.shares),
        )}
      </p>
    </>
  );
}

/** A whole campaign's pages hear of an envelope at once, so they spread their first reads over up to this long. */
const SPREAD_MS = 2000;

/** An envelope that the signed-in user may open, or has opened, or why they may not. */
export function OpenablePacket({ envelope, campaign }: { envelope: Envelope; campaign?: Campaign }): VNode {
  const { money } = useFormat();
  const text = usePageText();
  const words = useRefusalWords('envelope');
  const startsAt = Date.parse(envelope.startsAt);
  const now = useNow(useSite().clock, startsAt);
  const state = stateAt(envelope, now);
  const spreadMs = envelope.campaignId ? Math.min(SPREAD_MS, (startsAt - now) / 2) : 0;
  const claim = useClaim(`/api/envelopes/${envelope.id}`, { spreadMs });
  const { step, result } = claim.progress;
  const refusal = useRefusal(claim.progress, state);
  const share = result.status === 'claimed' ? result.share : undefined;
  const isOn = state === 'open' || state === 'upcoming';
  const obstacle = isOn && !share ? claim.progress.obstacle : undefined;
  const answer = useInView<HTMLDivElement>(share?.id ?? refusal?.code ?? obstacle);

  const seal = (
    <Action class="seal" busy={Boolean(step)} disabled={state !== 'open'} onClick={() => claim.claim()}>
      <span class={step && 'visually-hidden'}>{step ? text.steps[step] : text.open}</span>
    </Action>
  );
  const sealed = !share && !obstacle && (isOn || step === 'sending' || step === 'queued');
  return (
    <EnvelopeFace envelope={envelope} seal={sealed ? seal : undefined}>
      <div class="packet-answer" ref={answer}>
        <ClaimStatus step={step}>
          <Refused refusal={refusal} subject="envelope" />
          {obstacle && <p class="notice">{words(new Refusal(obstacle))}</p>}
          {sealed && state === 'upcoming' && <LapseWarning startsAt={envelope.startsAt} />}
          {share && (
            <p class="packet-share">
              {text.youGot} <strong>{money(share.amountMinor, envelope.currency)}</strong>
            </p>
          )}
        </ClaimStatus>
        {obstacle === 'not_enrolled' && campaign && <WayIn campaign={campaign} />}
      </div>
      {!share && <EnvelopeNews envelope={envelope} />}
    </EnvelopeFace>
  );
}
