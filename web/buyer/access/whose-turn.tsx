import type { VNode } from 'preact';
import type { Standing } from '../../../core/api/own.ts';
import type { Sale } from '../../../core/api/sales.ts';
import { useFormat } from '../../shared/format.ts';
import { useSite } from '../site.tsx';
import { useText } from '../text/text.ts';
import { CodeForm } from './code-form.tsx';

type Props = {
  /** With everyone's start, not the buyer's own. */
  sale: Sale;
  now: number;
  standing: Pick<Standing, 'obstacle' | 'startsAt' | 'audiences'>;
};

/** Who a sale is for and who goes first, with the way in for those who have a code. */
export function WhoseTurn({ sale, now, standing }: Props): VNode | null {
  const { buyer } = useSite();
  const { zonedTime } = useFormat();
  const text = useText();
  const { obstacle, audiences } = standing;
  const ownStart = Date.parse(standing.startsAt ?? sale.startsAt);
  const titleOf = (id: string): string => audiences?.find((it) => it.id === id)?.title ?? text.someMembers;

  const isOutsider = sale.audience !== null && (!buyer || obstacle === 'not_eligible');
  const ahead = sale.earlyAccess.filter(({ startsAt }) => now < ownStart && Date.parse(startsAt) < ownStart);
  const isEarly = standing.startsAt !== undefined && now < Date.parse(sale.startsAt);
  const turns = ahead.map(({ audience, startsAt }) =>
    Date.parse(startsAt) <= now
      ? text.earlyNow(titleOf(audience))
      : text.earlyFrom(titleOf(audience), zonedTime(startsAt)),
  );
  if (!isOutsider && !isEarly && turns.length === 0) return null;
  return (
    <>
      {isOutsider && <p class="notice warn">{text.onlyFor(titleOf(sale.audience as string))}</p>}
      {isEarly && !isOutsider && <p class="notice good">{text.youAreEarly(zonedTime(ownStart))}</p>}
      {turns.length > 0 && <p class="notice info">{[...new Set(turns)].join(' ')}</p>}
      {buyer && (isOutsider || turns.length > 0) && obstacle !== 'blocked' && <CodeForm />}
    </>
  );
}
