import type { VNode } from 'preact';
import type { AdminSale, LiveSale } from '../../../core/api/sales.ts';
import { useFormat } from '../../shared/format.ts';
import { Ask } from '../parts/actions.tsx';
import { Facts } from '../parts/page.tsx';
import { useMay, useSession } from '../session.ts';
import { useText } from '../text/text.ts';

/** The units that a call-off leaves with their buyers, unless it is told to cancel those orders too. */
const settledUnits = ({ sold, unpaid }: AdminSale): number => sold - unpaid;

/** The figures follow the live view, so they are still true when the operator confirms. */
function Consequences({ live: { sale } }: { live: LiveSale }): VNode {
  const text = useText().callOff;
  const { count } = useFormat();
  const confirmed = settledUnits(sale) - sale.paid;
  return (
    <Facts
      facts={[
        [text.entries, sale.entered > 0 && count(sale.entered)],
        [text.waiting, (sale.waitlist || sale.waiting > 0) && count(sale.waiting)],
        [text.unpaid, count(sale.unpaid)],
        [text.paid, count(sale.paid)],
        [text.confirmed, confirmed > 0 && count(confirmed)],
      ]}
    />
  );
}

export function CallOff({ live, onDone }: { live: LiveSale; onDone: () => void }): VNode | null {
  const text = useText().callOff;
  const { api } = useSession();
  const mayCancelPaid = useMay()('write', 'orders');
  const { sale } = live;
  const callOff = (cancelPaid: boolean): Promise<unknown> =>
    api.call('POST', `/api/admin/sales/${sale.id}/call-off`, { body: { cancelPaid } });

  // The keys keep an open dialog from turning into the other when a colleague calls the sale off.
  if (sale.calledOff) {
    return mayCancelPaid && settledUnits(sale) > 0 ? (
      <Ask
        key="rest"
        label={text.cancelRest}
        about={`${text.cancelRestAbout}${text.refunds}`}
        details={<Consequences live={live} />}
        done={text.cancelRestDone}
        run={() => callOff(true)}
        onDone={onDone}
      />
    ) : null;
  }
  if (sale.state === 'ended' && sale.entered + sale.waiting + sale.sold === 0) return null;
  return (
    <Ask
      key="sale"
      label={text.label}
      title={text.title}
      about={text.about(sale.title) + (mayCancelPaid ? text.paidStand : text.paidNeedAdmin)}
      details={<Consequences live={live} />}
      fields={mayCancelPaid ? [{ name: 'cancelPaid', kind: 'flag', hint: text.refunds }] : []}
      done={text.done}
      run={({ cancelPaid }) => callOff(cancelPaid === true)}
      onDone={onDone}
    />
  );
}
