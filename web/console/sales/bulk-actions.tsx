import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AdminSale } from '../../../core/api/sales.ts';
import { chunks } from '../../../core/collections.ts';
import { Refusal } from '../../../core/refusal.ts';
import { useFormat } from '../../shared/format.ts';
import type { Api } from '../../shared/api.ts';
import { DialogButton, Question } from '../parts/actions.tsx';
import type { Values } from '../parts/form-values.ts';
import { useSession } from '../session.ts';
import { useExplain } from '../text/explain.ts';
import { useText } from '../text/text.ts';
import { extendedBy, MINUTES } from './sale-actions.tsx';

const CALLS_AT_ONCE = 4;
const TITLES_SHOWN = 5;

const pathOf = ({ id }: AdminSale): string => `/api/admin/sales/${id}`;

const CALLS = {
  pause: (api, sale) => api.call('POST', `${pathOf(sale)}/pause`),
  resume: (api, sale) => api.call('POST', `${pathOf(sale)}/resume`),
  // With the tag, it never takes back an end that a colleague has just set.
  extend: (api, sale, values) =>
    api.call('PATCH', pathOf(sale), { body: extendedBy(sale, values), headers: { 'If-Match': sale.etag } }),
  delete: (api, sale) => api.call('DELETE', pathOf(sale)),
} satisfies Record<string, (api: Api, sale: AdminSale, values: Values) => Promise<unknown>>;

type Verb = keyof typeof CALLS;

export type Failure = { sale: AdminSale; refusal: Refusal };

type Props = { sales: AdminSale[]; onFinished: (failures: Failure[]) => void };

/** Each sale is changed on its own, so one that is refused holds up no other. */
function BulkQuestion({
  verb,
  sales,
  onFinished,
  onClose,
}: Props & { verb: Verb; onClose: () => void }): VNode {
  const t = useText();
  const { count } = useFormat();
  const { api, announce } = useSession();
  const [seen] = useState(sales);
  const [tried, setTried] = useState<number>();

  async function run(values: Values): Promise<void> {
    const failures: Failure[] = [];
    let outage: Refusal | undefined;
    for (const some of chunks(seen, CALLS_AT_ONCE)) {
      // Once the server is silent, each further call would only wait for its timeout.
      const answers = await Promise.all(some.map(async (sale) => outage ?? CALLS[verb](api, sale, values)));
      some.forEach((sale, index) => {
        const refusal = answers[index];
        if (!(refusal instanceof Refusal)) return;
        failures.push({ sale, refusal });
        if (refusal.code === 'unavailable') outage = refusal;
      });
      setTried((before = 0) => before + some.length);
    }
    announce(
      t.bulk.done(count(seen.length - failures.length), count(seen.length)),
      failures.length > 0 ? 'bad' : 'good',
    );
    onFinished(failures);
  }

  return (
    <Question
      title={t.bulk.titles[verb]}
      about={t.bulk.about[verb]}
      details={
        <>
          <ul>
            {seen.slice(0, TITLES_SHOWN).map(({ id, title }) => (
              <li key={id}>
                {title} <code class="muted">{id}</code>
              </li>
            ))}
          </ul>
          {seen.length > TITLES_SHOWN && <p>{t.bulk.andMore(count(seen.length - TITLES_SHOWN))}</p>}
          {tried && <progress value={tried} max={seen.length} aria-label={t.bulk.titles[verb]} />}
        </>
      }
      fields={verb === 'extend' ? [MINUTES] : []}
      run={run}
      onClose={onClose}
    />
  );
}

export function BulkActions(props: Props): VNode {
  const t = useText();
  return (
    <>
      {(Object.keys(CALLS) as Verb[]).map((verb) => (
        <DialogButton key={verb} label={t.saleActions[verb]}>
          {(onClose) => <BulkQuestion {...props} verb={verb} onClose={onClose} />}
        </DialogButton>
      ))}
    </>
  );
}

export function Failures({ failures }: { failures: Failure[] }): VNode {
  const t = useText();
  const explain = useExplain();
  const { count } = useFormat();
  return (
    <div class="notice bad lines" role="alert">
      <strong>{t.bulk.failures}</strong>
      {failures.slice(0, TITLES_SHOWN).map(({ sale, refusal }) => (
        <p key={sale.id}>
          {sale.title} <code>{sale.id}</code>{' '}
          {refusal.code === 'changed_meanwhile' ? t.bulk.changed : explain.refusal(refusal)}
        </p>
      ))}
      {failures.length > TITLES_SHOWN && <p>{t.bulk.andMore(count(failures.length - TITLES_SHOWN))}</p>}
    </div>
  );
}
