import type { VNode } from 'preact';
import type { AdminSale, LiveSale } from '../../../core/api/sales.ts';
import { useFormat } from '../../shared/format.ts';
import { Link, navigate } from '../../shared/router.tsx';
import { useEdit } from '../edit.ts';
import { Action, Ask, DialogButton, Question } from '../parts/actions.tsx';
import type { Field, Values } from '../parts/form-values.ts';
import { useTime } from '../parts/values.tsx';
import { useSession } from '../session.ts';
import { useText } from '../text/text.ts';
import { CallOff } from './call-off.tsx';
import { waitsForResume } from './sale-summary.tsx';

/** Up to a year. */
export const MINUTES: Field = { name: 'minutes', kind: 'count', required: true, range: [1, 365 * 24 * 60] };

export const extendedBy = ({ endsAt }: AdminSale, { minutes }: Values): object => ({
  endsAt: new Date(Date.parse(endsAt) + Number(minutes) * 60_000),
});

type DialogProps = { sale: AdminSale; onDone: () => void; onClose: () => void };

function AddStock({ sale, ...handlers }: DialogProps): VNode {
  const text = useText().saleActions;
  const format = useFormat();
  const { seen, save } = useEdit('sale', sale);
  return (
    <Question
      {...handlers}
      title={text.addStock}
      about={text.addStockAbout(format.count(seen.stock))}
      fields={[{ name: 'units', kind: 'count', required: true, range: [1, 1e9] }]}
      done={text.addStockDone}
      run={({ units }) => save({ stock: seen.stock + Number(units) })}
    />
  );
}

function Extend({ sale, ...handlers }: DialogProps): VNode {
  const text = useText().saleActions;
  const time = useTime();
  const { seen, save } = useEdit('sale', sale);
  return (
    <Question
      {...handlers}
      title={text.extend}
      about={text.extendAbout(time(seen.endsAt))}
      fields={[MINUTES]}
      initial={{ minutes: 30 }}
      done={text.extendDone}
      run={(values) => save(extendedBy(seen, values))}
    />
  );
}

function Pace({ sale, ...handlers }: DialogProps): VNode {
  const t = useText();
  const { seen, save } = useEdit('sale', sale);
  return (
    <Question
      {...handlers}
      title={t.queue.changePace}
      about={t.queue.changePaceAbout}
      fields={[{ name: 'ordersPerSecond', kind: 'count', hint: t.saleForm.ordersPerSecond }]}
      initial={{ ordersPerSecond: seen.ordersPerSecond }}
      done={t.queue.changePaceDone}
      run={({ ordersPerSecond }) => save({ ordersPerSecond: ordersPerSecond ?? null })}
    />
  );
}

export function SaleActions({ live, onDone }: { live: LiveSale; onDone: () => void }): VNode {
  const t = useText();
  const { api } = useSession();
  const { sale, admitted } = live;
  const text = t.saleActions;
  const path = `/api/admin/sales/${sale.id}`;
  const toggle = sale.paused ? 'resume' : 'pause';
  const isRunning = sale.state !== 'ended' && !sale.calledOff;

  return (
    <>
      {(isRunning || waitsForResume(sale)) && (
        <Action
          label={text[toggle]}
          done={text[`${toggle}Done`]}
          run={() => api.call('POST', `${path}/${toggle}`)}
          onDone={onDone}
        />
      )}
      {isRunning && (
        <>
          {sale.mode === 'queue' && (
            <DialogButton label={t.queue.changePace}>
              {(onClose) => <Pace sale={sale} onDone={onDone} onClose={onClose} />}
            </DialogButton>
          )}
          <DialogButton label={text.addStock}>
            {(onClose) => <AddStock sale={sale} onDone={onDone} onClose={onClose} />}
          </DialogButton>
          <DialogButton label={text.extend}>
            {(onClose) => <Extend sale={sale} onDone={onDone} onClose={onClose} />}
          </DialogButton>
        </>
      )}
      {!sale.calledOff && (
        <Link class="button small" href={`/admin/sales/${sale.id}/edit`}>
          {t.common.edit}
        </Link>
      )}
      <CallOff live={live} onDone={onDone} />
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
