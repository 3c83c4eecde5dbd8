import type { VNode } from 'preact';
import type { Campaign } from '../../../core/api/campaigns.ts';
import { useCall } from '../own/use-call.ts';
import { Action } from '../parts/action.tsx';
import { Refused } from '../parts/refused.tsx';
import { useSite } from '../site.tsx';
import { usePageText } from '../text/page-text.ts';

/** The way into a campaign for a signed-in user who is no member, or why there is none. */
export function WayIn({ campaign: { id, enrolment } }: { campaign: Campaign }): VNode {
  const { api } = useSite();
  const text = usePageText();
  const { busy, refusal, make } = useCall();
  if (enrolment === 'operator') return <p class="notice">{text.byInvitation}</p>;
  return (
    <>
      <div class="claim-status" role="status">
        <Refused refusal={refusal} subject="envelope" />
      </div>
      <Action
        class="button gold large"
        busy={busy}
        onClick={() => make(() => api.call('POST', `/api/campaigns/${id}/enrolment`))}
      >
        {text.enrol}
      </Action>
    </>
  );
}
