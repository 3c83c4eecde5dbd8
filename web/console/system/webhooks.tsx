import type { VNode } from 'preact';
import {
  type EventStatus,
  MAX_EVENTS_COUNTED,
  type StoredEvent,
  type Undelivered,
} from '../../../core/api/operations.ts';
import { useFormat } from '../../shared/format.ts';
import { Link } from '../../shared/router.tsx';
import { REFRESH_MS, SLOW_CALL_MS, useList, useResource, withQuery } from '../load.ts';
import { Action, Ask } from '../parts/actions.tsx';
import { Filters, useSearch } from '../parts/filters.tsx';
import { PageHead } from '../parts/page.tsx';
import { ListTable } from '../parts/table.tsx';
import { Badge, Time, useTime } from '../parts/values.tsx';
import { useMay, useSession } from '../session.ts';
import { labelOf, stateChoices, type Text, useText } from '../text/text.ts';

const STATUSES: EventStatus[] = ['failed', 'retrying', 'pending', 'delivered'];

/** Why the last attempt failed. The error itself comes from the network's own code, in English. */
function causeOf({ webhooks: text }: Text, error: string): string {
  if (error.startsWith('HTTP ')) return text.answered(error.slice('HTTP '.length));
  return error.startsWith('No answer') ? text.silent : text.unreachable;
}

/** Whatever the list is filtered by, since an event is retried for days before it counts as failed. */
function Failing({ counts, onReplayed }: { counts: Undelivered; onReplayed: () => void }): VNode | null {
  const text = useText().webhooks;
  const format = useFormat();
  const may = useMay();
  const { api } = useSession();
  const statuses = (['retrying', 'failed'] as const).filter((status) => counts[status] > 0);
  const count = (events: number): string => format.count(events) + (events < MAX_EVENTS_COUNTED ? '' : '+');
  if (statuses.length === 0) return null;
  return (
    <div class="notice warn spread">
      <div class="lines">
        {statuses.map((status) => (
          <Link key={status} href={withQuery('/admin/webhooks', { status })}>
            {text.counts[status](count(counts[status]))}
          </Link>
        ))}
      </div>
      {may('write', 'system') && (
        <Ask
          label={text.replayAll}
          about={text.replayAllAbout}
          done={text.replayAllDone}
          run={() => api.call('POST', '/api/admin/events/replay', { timeoutMs: SLOW_CALL_MS })}
          onDone={onReplayed}
        />
      )}
    </div>
  );
}

export function Webhooks(): VNode {
  const t = useText();
  const time = useTime();
  const may = useMay();
  const { api } = useSession();
  const search = useSearch();
  const { status, orderId } = search.query;
  const list = useList<StoredEvent>(withQuery('/api/admin/events', { status, orderId }));
  const counts = useResource<Undelivered>('/api/admin/events/counts', { refreshMs: REFRESH_MS });

  function reload(): void {
    list.reload();
    counts.reload();
  }

  return (
    <>
      <PageHead title={t.nav.webhooks} about={t.webhooks.about} />
      {counts.value && <Failing counts={counts.value} onReplayed={reload} />}
      <Filters
        search={search}
        filters={[
          { name: 'status', label: t.fields.status, choices: stateChoices(t, STATUSES) },
          { name: 'orderId', label: t.orders.orderId },
        ]}
      />
      <ListTable
        list={list}
        empty={status || orderId ? t.common.noMatch : t.webhooks.none}
        columns={[
          [
            t.webhooks.event,
            ({ id, type, data, lastError }) => (
              <details>
                <summary>
                  <strong>{labelOf(t.webhooks.types, type)}</strong>{' '}
                  <code class="muted">
                    {type} {id}
                  </code>
                </summary>
                <pre>{JSON.stringify(data, null, 2)}</pre>
                {lastError && <pre lang="en">{lastError}</pre>}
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
                {event.lastError && <p class="hint">{causeOf(t, event.lastError)}</p>}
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
                onDone={reload}
              />
            ),
            'action',
          ],
        ]}
      />
    </>
  );
}
