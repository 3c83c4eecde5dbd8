import type { VNode } from 'preact';
import type { StatementTotal } from '../../../core/api/orders.ts';
import { groupBy } from '../../../core/collections.ts';
import { useFormat } from '../../shared/format.ts';
import { type Query, useList, withQuery } from '../load.ts';
import { Await } from '../parts/page.tsx';
import { useText } from '../text/text.ts';

/** Each page of the API covers other lines. */
function addedUp(totals: StatementTotal[]): StatementTotal[] {
  const groups = groupBy(totals, ({ type, currency }) => type + currency);
  return [...groups.values()].map((group) =>
    group.reduce((sum, total) => ({
      ...sum,
      lines: sum.lines + total.lines,
      amountMinor: sum.amountMinor + total.amountMinor,
      refundedMinor: sum.refundedMinor + total.refundedMinor,
    })),
  );
}

function Total({
  total: { type, currency, lines, amountMinor, refundedMinor },
}: {
  total: StatementTotal;
}): VNode {
  const text = useText().statement;
  const { money, count } = useFormat();
  const due = money(amountMinor - refundedMinor, currency);
  return (
    <div>
      <dt>
        {text.totals[type]} · {currency}
      </dt>
      <dd>{money(amountMinor, currency)}</dd>
      <dd class="hint">{text.lines(count(lines))}</dd>
      {type === 'refund_due' && <dd class="hint">{text.stillDue(due, money(refundedMinor, currency))}</dd>}
    </div>
  );
}

/** The lines of a period, added up by type and currency. A part is never shown as if it were the whole. */
export function Totals({ query }: { query: Query }): VNode {
  const text = useText().statement;
  const path = withQuery('/api/admin/statement/totals', query);
  const list = useList<StatementTotal>(path, { pagesAtOnce: Infinity });
  return (
    <Await loaded={list}>
      {({ items, next }) =>
        next ? (
          <div class="notice info spread">
            {text.tooMany}
            <button type="button" class="button small" aria-disabled={list.busy} onClick={list.more}>
              {list.busy ? text.addingUp : text.addUp}
            </button>
          </div>
        ) : (
          items.length > 0 && (
            <div class="card panel">
              <dl class="figures totals">
                {addedUp(items).map((total) => (
                  <Total key={total.type + total.currency} total={total} />
                ))}
              </dl>
            </div>
          )
        )
      }
    </Await>
  );
}
