import type { VNode } from 'preact';
import type { AdminSale, Draw, Sale } from '../../../core/api/sales.ts';
import { useFormat } from '../../shared/format.ts';
import { Link } from '../../shared/router.tsx';
import { REFRESH_MS, useList, useResource, withQuery } from '../load.ts';
import { Await, Facts, Panel } from '../parts/page.tsx';
import { useText } from '../text/text.ts';

export function DrawPanel({ sale }: { sale: AdminSale }): VNode {
  const t = useText();
  const format = useFormat();
  const loaded = useResource<Draw>(`/api/sales/${sale.id}/draw?entries=false`, { refreshMs: REFRESH_MS });
  const due = sale.mode === 'queue' ? t.draw.atStart : t.draw.atEnd;

  return (
    <Panel title={t.draw.title}>
      <Await loaded={loaded}>
        {({ commitment, seed }) => (
          <Facts
            facts={[
              [t.common.state, seed ? t.draw.done : sale.calledOff ? t.states.called_off : due],
              [t.draw.entries, sale.drawn !== null && format.count(sale.drawn)],
              [t.draw.commitment, <code>{commitment}</code>],
              [t.draw.seed, seed && <code>{seed}</code>],
            ]}
          />
        )}
      </Await>
    </Panel>
  );
}

export function SizesPanel({ groupId }: { groupId: string }): VNode {
  const t = useText();
  const format = useFormat();
  const sizes = useList<Sale>(withQuery('/api/sales', { groupId }));
  return (
    <Panel title={t.sales.sizes(groupId)}>
      <Await loaded={sizes}>
        {({ items }) => (
          <dl class="facts">
            {items.map(({ id, title, option, remaining, stock }) => (
              <div key={id}>
                <dt>
                  <Link href={`/admin/sales/${id}`}>{option ?? title}</Link>
                </dt>
                <dd>{t.common.leftOf(format.count(remaining), format.count(stock))}</dd>
              </div>
            ))}
          </dl>
        )}
      </Await>
    </Panel>
  );
}
