import type { VNode } from 'preact';
import type { EventStatus, StoredEvent } from '../../../core/api/operations.ts';
import { queryOfPage, useList, withQuery } from '../load.ts';
import { Action } from '../parts/actions.tsx';
import { Filters } from '../parts/filters.tsx';
import { PageHead } from '../parts/page.tsx';
import { ListTable } from '../parts/table.tsx';
import { Badge, Time, useTime } from '../parts/values.tsx';
import { useMay, useSession } from '../session.ts';
import { stateChoices, useText } from '../text/text.ts';

const STATUSES: EventStatus[] = ['failed', 'retrying', 'pending', 'delivered'];
const REFRESH_MS = 3000;

export function Webhooks(): VNode {
  const t = useText();
  const time = useTime();
  const may = useMay();
  const { api } = useSession();
  const { status } = queryOfPage();
  const list = useList<StoredEvent>(withQuery('/api/admin/events', { status }), { refreshMs: REFRESH_MS });

  return (
    <>
      <PageHead title={t.nav.webhooks} about={t.webhooks.about} />
      <Filters filters={[{ name: 'status', label: t.fields.status, choices: stateChoices(t, STATUSES) }]} />
      <ListTable
        list={list}
        empty={status ? t.common.noMatch : t.webhooks.none}
        columns={[
          [
            t.webhooks.event,
            ({ id, type, data }) => (
              <details>
                <summary>
                  <strong>{type}</strong> <code class="muted">{id}</code>
                </summary>
                <pre>{JSON.stringify(data, null, 2)}</pre>
              </details>
            ),
            'wide',
          ],
          [t.common.time, ({ timestamp }) => <Time at={timestamp} />],
          [t.webhooks.attempts, ({ attempts }) => attempts, 'number'],
          [
            t.fields.status,
            (event) => (
              <>
                <Badge state={event.status} />
                {event.status !== 'delivered' && <p class="hint">{event.lastError}</p>}
                {event.status === 'retrying' && event.nextAttemptAt && (
                  <p class="hint">{t.webhooks.next(time(event.nextAttemptAt))}</p>
                )}
              </>
            ),
          ],
          may('write', 'system') && [
            t.common.action,
            ({ id }) => (
              <Action
                label={t.webhooks.replay}
                done={t.webhooks.replayDone}
                run={() => api.call('POST', `/api/admin/events/${id}/replay`)}
                onDone={list.reload}
              />
            ),
            'action',
          ],
        ]}
      />
    </>
  );
}
