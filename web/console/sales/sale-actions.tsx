import type { VNode } from 'preact';
import type { LiveSale } from '../../../core/api/sales.ts';
import { useFormat } from '../../shared/format.ts';
import { Link, navigate } from '../../shared/router.tsx';
import { Action, Ask } from '../parts/actions.tsx';
import { useTime } from '../parts/values.tsx';
import { useSession } from '../session.ts';
import { useText } from '../text/text.ts';
import { amendSale } from './amend-sale.ts';

export function SaleActions({
  live: { sale, admitted },
  onDone,
}: {
  live: LiveSale;
  onDone: () => void;
}): VNode {
  const t = useText();
  const format = useFormat();
  const time = useTime();
  const { api } = useSession();
  const text = t.saleActions;
  const path = `/api/admin/sales/${sale.id}`;
  const toggle = sale.paused ? 'resume' : 'pause';

  return (
    <>
      {sale.state !== 'ended' && (
        <>
          <Action
            label={text[toggle]}
            done={text[`${toggle}Done`]}
            run={() => api.call('POST', `${path}/${toggle}`)}
            onDone={onDone}
          />
          <Ask
            label={text.addStock}
            about={text.addStockAbout(format.count(sale.stock))}
            fields={[{ name: 'units', kind: 'count', required: true }]}
            done={text.addStockDone}
            run={({ units }) => amendSale(api, sale.id, ({ stock }) => ({ stock: stock + Number(units) }))}
            onDone={onDone}
          />
          <Ask
            label={text.extend}
            about={text.extendAbout(time(sale.endsAt))}
            fields={[{ name: 'minutes', kind: 'count', required: true }]}
            initial={{ minutes: 30 }}
            done={text.extendDone}
            run={({ minutes }) =>
              amendSale(api, sale.id, ({ endsAt }) => ({
                endsAt: new Date(Date.parse(endsAt) + Number(minutes) * 60_000).toJSON(),
              }))
            }
            onDone={onDone}
          />
        </>
      )}
      <Link class="button small" href={`/admin/sales/${sale.id}/edit`}>
        {t.common.edit}
      </Link>
      {(sale.rehearsal || sale.sold + admitted === 0) && (
        <Ask
          label={text.delete}
          about={text.deleteAbout(sale.title)}
          done={text.deleteDone}
          run={() => api.call('DELETE', path)}
          onDone={() => navigate('/admin/sales')}
        />
      )}
    </>
  );
}
