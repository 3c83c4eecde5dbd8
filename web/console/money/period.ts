import type { Query } from '../load.ts';
import { startOfDay } from '../local-time.ts';
import type { Filter } from '../parts/filters.tsx';
import type { Text } from '../text/text.ts';

export const periodFilters = (t: Text): Filter[] => [
  { name: 'from', label: t.statement.from, type: 'date' },
  { name: 'to', label: t.statement.to, type: 'date' },
];

/** From the first moment of the first day to the last of the last, in the operator's zone. */
export const periodOf = ({ from, to }: Query): Query => ({ from: startOfDay(from), to: startOfDay(to, 1) });

/** Why a period has no lines, if that lies in the period itself. */
export const faultOfPeriod = (t: Text, { from, to }: Query): string | undefined =>
  from && to && from > to ? t.statement.backwards : undefined;
