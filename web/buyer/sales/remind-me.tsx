import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Reminder } from '../../../core/api/site.ts';
import { addressOf } from '../../shared/api.ts';
import { useCall } from '../own/use-call.ts';
import { useOwn } from '../own/use-own.ts';
import { Action } from '../parts/action.tsx';
import { useInView } from '../parts/in-view.ts';
import { Refused } from '../parts/refused.tsx';
import { useResource } from '../resource.ts';
import { useSite } from '../site.tsx';
import { useText } from '../text/text.ts';

/** A calendar file for anyone, and for a buyer the shop's own reminder. */
export function RemindMe({ saleId }: { saleId: string }): VNode {
  const { api, buyer, config } = useSite();
  const text = useText();
  const address = `/api/sales/${saleId}/reminder`;
  const reminder = useResource(async () => buyer && api.get<Reminder>(address));
  useOwn(reminder.reload, { resting: true });
  const { busy, refusal, make } = useCall();
  const wanted = reminder.data?.wanted;
  const [hasTapped, setTapped] = useState(false);
  const row = useInView<HTMLDivElement>(hasTapped && !busy && 'answered');
  function toggle(): unknown {
    setTapped(true);
    return make(() => api.call(wanted ? 'DELETE' : 'PUT', address));
  }
  return (
    <>
      <div class="claim-status" role="status">
        <Refused refusal={refusal} />
        {wanted && (
          <p class="notice good">{config?.sendsReminders ? text.shopReminds : text.calendarReminds}</p>
        )}
      </div>
      <div class="button-row" ref={row}>
        {buyer && (
          <Action class="button" busy={busy} onClick={toggle}>
            {wanted ? text.cancelReminder : text.remindMe}
          </Action>
        )}
        {(wanted || !buyer) && (
          <a class="button" href={addressOf(`/api/sales/${saleId}/calendar.ics`)}>
            {text.addToCalendar}
          </a>
        )}
      </div>
    </>
  );
}
