import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Copy } from '../../../core/api/repeats.ts';
import type { AdminSale } from '../../../core/api/sales.ts';
import { Refusal, refuse } from '../../../core/refusal.ts';
import { useFormat } from '../../shared/format.ts';
import { SLOW_CALL_MS } from '../load.ts';
import { instantOf, startOfDay, timeZone, wallTime } from '../local-time.ts';
import { Action } from '../parts/actions.tsx';
import type { Values } from '../parts/form-values.ts';
import { Form } from '../parts/form.tsx';
import { PageHead } from '../parts/page.tsx';
import { Table } from '../parts/table.tsx';
import { Badge, Time } from '../parts/values.tsx';
import { useSession } from '../session.ts';
import { useText } from '../text/text.ts';

const MAX_DAYS = 62;

const dayOf = (instant: string | number): string => wallTime(instant).slice(0, 10);

/** By the clock on the wall, so that ten o'clock stays ten o'clock when summer time begins. */
function startsOf({ firstDay, days, times }: Values): string[] | Refusal {
  const clocks = (times as string)
    .normalize('NFKC')
    .split(/[\s,;、]+/)
    .filter(Boolean);
  if (!clocks.every((clock) => /^\d?\d:\d\d$/.test(clock))) return refuse('invalid', 'times', 'bad_time');
  const starts = Array.from({ length: Number(days) }, (_, later) =>
    startOfDay(firstDay as string, later),
  ).flatMap((day) => clocks.map((clock) => day && instantOf(`${dayOf(day)}T${clock.padStart(5, '0')}`)));
  if (!starts.every((start): start is string => Boolean(start)))
    return refuse('invalid', 'times', 'bad_time');
  const coming = starts.filter((start) => Date.parse(start) > Date.now()).sort();
  return coming.length > 0 ? coming : refuse('invalid', 'firstDay', 'in_the_past');
}

function Copies({ copies }: { copies: Copy[] }): VNode {
  const t = useText();
  const { count } = useFormat();
  return (
    <Table
      items={copies}
      empty={t.repeat.sameTimes}
      columns={[
        [
          t.kinds.sale,
          ({ id, title }) => (
            <>
              <span class="name">{title}</span>
              <code class="muted">{id}</code>
            </>
          ),
          'wide',
        ],
        [t.fields.startsAt, ({ startsAt }) => <Time at={startsAt} />],
        [t.fields.endsAt, ({ endsAt }) => <Time at={endsAt} />],
        [t.fields.stock, ({ stock }) => count(stock), 'number'],
        [
          t.common.state,
          ({ isNew }) =>
            isNew ? <Badge state="create" /> : <Badge state="unchanged" label={t.repeat.exists} />,
        ],
      ]}
    />
  );
}

type Props = { sales: AdminSale[]; onDone: () => void; onClose: () => void };

export function Repeat({ sales, onDone, onClose }: Props): VNode {
  const t = useText();
  const { count } = useFormat();
  const { api } = useSession();
  const [plan, setPlan] = useState<{ starts: string[]; copies: Copy[] }>();
  const edits = useRef(0);
  const earliest = Math.min(...sales.map(({ startsAt }) => Date.parse(startsAt)));
  const nextDay = startOfDay(dayOf(Math.max(earliest, Date.now())), 1) as string;

  const call = (starts: string[], dryRun: boolean): Promise<{ copies: Copy[] } | Refusal> =>
    api.call('POST', '/api/admin/repeats', {
      body: { saleIds: sales.map(({ id }) => id), starts, timeZone: timeZone(), dryRun },
      timeoutMs: SLOW_CALL_MS,
    });

  async function preview(values: Values): Promise<Refusal | undefined> {
    const [starts, editsBefore] = [startsOf(values), edits.current];
    if (starts instanceof Refusal) return starts;
    const answer = await call(starts, true);
    if (answer instanceof Refusal) return answer;
    // A preview is only ever of what the form says.
    if (edits.current === editsBefore) setPlan({ starts, ...answer });
    return undefined;
  }

  const fresh = plan?.copies.filter(({ isNew }) => isNew) ?? [];
  const units = fresh.reduce((sum, { stock }) => sum + stock, 0);
  return (
    <>
      <PageHead title={t.repeat.title} about={t.bulk.selected(count(sales.length))} />
      <Form
        groups={[
          {
            title: t.saleForm.schedule,
            about: t.repeat.about,
            fields: [
              { name: 'firstDay', kind: 'day', required: true },
              { name: 'days', kind: 'count', required: true, range: [1, MAX_DAYS], hint: t.repeat.days },
              { name: 'times', kind: 'text', required: true, hint: t.repeat.times },
            ],
          },
        ]}
        initial={{ firstDay: dayOf(nextDay), days: 1, times: wallTime(earliest).slice(11, 16) }}
        submitLabel={t.repeat.preview}
        onType={() => (edits.current++, setPlan(undefined))}
        onSubmit={preview}
      >
        <button type="button" class="button" onClick={onClose}>
          {t.common.goBack}
        </button>
      </Form>
      {plan && (
        <>
          <div class="notice info spread" role="status">
            {t.repeat.plan(count(fresh.length), count(units))}
            {fresh.length > 0 && (
              <Action
                label={t.repeat.create}
                done={t.repeat.done}
                run={() => call(plan.starts, false)}
                onDone={onDone}
              />
            )}
          </div>
          <Copies copies={plan.copies} />
        </>
      )}
    </>
  );
}
