import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { AdminSale, Draw, Sale } from '../../../core/api/sales.ts';
import { useFormat } from '../../shared/format.ts';
import { Link } from '../../shared/router.tsx';
import { REFRESH_MS, useList, useResource, withQuery } from '../load.ts';
import { Await, Facts, Panel } from '../parts/page.tsx';
import { useText } from '../text/text.ts';

export function DrawPanel({ sale }: { sale: AdminSale }): VNode {
  const t = useText();
  const format = useFormat();
  const loaded = useResource<Draw>(`/api/sales/${sale.id}/draw`);
  // A draw lists every entry, so it is asked for again only while it is due.
  const isDue = sale.state === 'ended' && !sale.calledOff && !loaded.value?.seed;
  useEffect(() => {
    const timer = isDue ? setInterval(loaded.reload, REFRESH_MS) : undefined;
    return () => clearInterval(timer);
  }, [isDue]);

  return (
    <Panel title={t.draw.title}>
      <Await loaded={loaded}>
        {({ commitment, seed, entries }) => (
          <Facts
            facts={[
              [t.common.state, seed ? t.draw.done : sale.calledOff ? t.states.called_off : t.draw.atEnd],
              [t.draw.entries, entries && format.count(entries.length)],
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
            {items.map(({ id, title, remaining, stock }) => (
              <div key={id}>
                <dt>
                  <Link href={`/admin/sales/${id}`}>{title}</Link>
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
