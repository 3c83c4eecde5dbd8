import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Envelope } from '../../../core/api/envelopes.ts';
import { stateIn } from '../../../core/state.ts';
import { useNow } from '../../shared/clock.ts';
import { useFormat } from '../../shared/format.ts';
import { ClaimStatus } from '../claim/claim-status.tsx';
import { useClaim } from '../claim/use-claim.ts';
import { Action } from '../parts/action.tsx';
import { Countdown } from '../parts/countdown.tsx';
import { useSite } from '../site.tsx';
import { useText } from '../text/text.ts';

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
  const text = useText();
  const from = senderName ? text.envelopeFrom(senderName) : text.anEnvelope;
  return <Packet from={from} greeting={greeting || text.defaultGreeting} {...rest} />;
}

/** What an envelope holds, and how long there is to wait or to grab. */
export function EnvelopeNews({ envelope }: { envelope: Envelope }): VNode {
  const { money, count } = useFormat();
  const text = useText();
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

/** An envelope that the signed-in user may open, or has opened. */
export function OpenablePacket({
  envelope,
  onAnswer,
}: {
  envelope: Envelope;
  onAnswer?: () => unknown;
}): VNode {
  const { money } = useFormat();
  const text = useText();
  const state = stateAt(envelope, useNow(useSite().clock, Date.parse(envelope.startsAt)));
  const claim = useClaim(`/api/envelopes/${envelope.id}`);
  const { step, result, refusal } = claim.progress;
  const share = result.status === 'claimed' ? result.share : undefined;
  const refusals = { ...text.refusals, ...text.envelopeRefusals };
  useEffect(() => {
    if (share || refusal) onAnswer?.();
  }, [share?.id, refusal]);

  const seal = (
    <Action class="seal" busy={Boolean(step)} disabled={state !== 'open'} onClick={() => claim.claim()}>
      <span class={step && 'visually-hidden'}>{step ? text.steps[step] : text.open}</span>
    </Action>
  );
  const sealed =
    !share && (state === 'open' || state === 'upcoming' || step === 'sending' || step === 'queued');
  return (
    <EnvelopeFace envelope={envelope} seal={sealed ? seal : undefined}>
      <ClaimStatus progress={claim.progress} refusals={refusals}>
        {share && (
          <p class="packet-share">
            {text.youGot} <strong>{money(share.amountMinor, envelope.currency)}</strong>
          </p>
        )}
      </ClaimStatus>
      {!share && <EnvelopeNews envelope={envelope} />}
    </EnvelopeFace>
  );
}
