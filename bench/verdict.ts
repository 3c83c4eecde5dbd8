export type Bound = { atLeast: number } | { atMost: number };
export type Verdict = { what: string; value: number; target: string; met: boolean };

/** None if the figure, or the run that it is a ratio to, was not measured. */
export function judge(what: string, value: number | undefined, bound: Bound): Verdict[] {
  if (value === undefined || Number.isNaN(value)) return [];
  return 'atLeast' in bound
    ? [{ what, value, target: `≥ ${bound.atLeast}`, met: value >= bound.atLeast }]
    : [{ what, value, target: `≤ ${bound.atMost}`, met: value <= bound.atMost }];
}
