import type { VNode } from 'preact';
import type { Movement } from '../../../core/api/orders.ts';
import { useFormat } from '../../shared/format.ts';
import { queryOfPage, useList, withQuery } from '../load.ts';
import { startOfDay } from '../local-time.ts';
import { Export } from '../parts/actions.tsx';
import { Filters } from '../parts/filters.tsx';
import { PageHead } from '../parts/page.tsx';
import { ListTable } from '../parts/table.tsx';
import { Badge, Reference, Time } from '../parts/values.tsx';
import { stateChoices, useText } from '../text/text.ts';

const TYPES: Movement['type'][] = ['payment', 'refund_due', 'share', 'envelope_refund'];

type Props = { name: 'statement' | 'refunds'; only?: Movement['type'] };

function Movements({ name, only }: Props): VNode {
  const t = useText();
  const format = useFormat();
  const { from, to, type } = queryOfPage();
  const query = { from: startOfDay(from), to: startOfDay(to, 1), type: only ?? type };
  const list = useList<Movement>(withQuery('/api/admin/statement', query));

  return (
    <>
      <PageHead title={t.nav[name]} about={t[name].about}>
        <Export
          path={withQuery('/api/admin/statement.csv', query)}
          fileName={`${[name, from, to].filter(Boolean).join('_')}.csv`}
        />
      </PageHead>
      <Filters
        filters={[
          { name: 'from', label: t.statement.from, type: 'date' },
          { name: 'to', label: t.statement.to, type: 'date' },
          !only && { name: 'type', label: t.common.type, choices: stateChoices(t, TYPES) },
        ]}
      />
      <ListTable
        list={list}
        empty={t[name].none}
        columns={[
          [t.common.time, ({ at }) => <Time at={at} />],
          [
            t.common.type,
            (line) => (
              <>
                <Badge state={line.type} />
                {line.reason && <p class="hint">{t.refunds.reasons[line.reason]}</p>}
              </>
            ),
          ],
          [t.fields.userId, ({ userId }) => userId],
          [
            t.fields.amountMinor,
            ({ amountMinor, currency }) => format.money(amountMinor, currency),
            'number',
          ],
          [
            t.statement.subject,
            ({ orderId, envelopeId }) => (
              <Reference kind={orderId ? 'order' : 'envelope'} id={orderId ?? envelopeId ?? ''} />
            ),
          ],
          [t.statement.reference, ({ reference }) => reference],
        ]}
      />
    </>
  );
}

export const Statement = (): VNode => <Movements name="statement" />;
export const Refunds = (): VNode => <Movements name="refunds" only="refund_due" />;
