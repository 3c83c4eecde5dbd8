import type { VNode } from 'preact';
import type { SaleName } from '../../../core/api/orders.ts';
import { Link } from '../../shared/router.tsx';
import { type Listed, queryOfPage, useList, withQuery } from '../load.ts';
import { ListTable } from '../parts/table.tsx';
import { Time } from '../parts/values.tsx';
import { useText } from '../text/text.ts';

/** The sales that a search's words could mean, and the one that they do mean if there is just one. */
export function useSaleNamed(words: string | undefined): { sales: Listed<SaleName>; sale?: SaleName } {
  const sales = useList<SaleName>(words && withQuery('/api/admin/sale-names', { words }));
  return { sales, sale: sales.value?.items.length === 1 ? sales.value.items[0] : undefined };
}

/** Each leads to the same search of the same page, for that sale. */
export function SaleChoice({ sales, empty }: { sales: Listed<SaleName>; empty: string }): VNode {
  const t = useText();
  return (
    <>
      {Boolean(sales.value?.items.length) && <p class="notice info">{t.orders.whichSale}</p>}
      <ListTable
        list={sales}
        empty={empty}
        columns={[
          [
            t.kinds.sale,
            ({ id, title }) => (
              <>
                <Link class="name" href={withQuery(location.pathname, { ...queryOfPage(), saleId: id })}>
                  {title}
                </Link>
                <code class="muted">{id}</code>
              </>
            ),
            'wide',
          ],
          [t.fields.startsAt, ({ startsAt }) => <Time at={startsAt} />],
        ]}
      />
    </>
  );
}
