import type { VNode } from 'preact';
import { Link } from '../../shared/router.tsx';
import { hasNote } from '../claim/claim-status.tsx';
import type { Claim } from '../claim/claim.ts';
import { useRefusalWords } from '../parts/refused.tsx';
import { useSite } from '../site.tsx';
import { usePageText } from '../text/page-text.ts';
import { useProgress } from './use-own.ts';

function ClaimNews({ claim }: { claim: Claim }): VNode {
  const text = usePageText();
  const words = useRefusalWords(claim.drop.startsWith('/api/envelopes/') ? 'envelope' : 'sale');
  const { step, refusal } = claim.progress;
  const going = step && (hasNote(step) ? text.stepNotes[step] : text.steps[step]);
  return (
    <div class={`notice news ${step ? 'info' : refusal ? 'bad' : 'good'}`}>
      <p>{going ?? (refusal ? words(refusal) : text.wentThrough)}</p>
      <Link class="button" href={claim.drop.slice('/api'.length)}>
        {text.view}
      </Link>
      {(!step || step === 'reconnecting' || step === 'slowed') && (
        <button type="button" class="button quiet" onClick={() => (step ? claim.giveUp() : claim.dismiss())}>
          {step ? text.stopTrying : text.close}
        </button>
      )}
    </div>
  );
}

/** Tells of taps whose page the buyer has left. */
export function OutOfSight(): VNode {
  const { own } = useSite();
  useProgress();
  return (
    <div class="claim-status out-of-sight" role="status">
      {own.claims.map((claim) => claim.isOutOfSight && <ClaimNews key={claim.drop} claim={claim} />)}
    </div>
  );
}
