const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const small = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** As many digits as a measurement deserves, and a dash for what was not measured. */
export function formatFigure(value: number | undefined): string {
  if (value === undefined || !Number.isFinite(value)) return '-';
  return (Math.abs(value) < 100 ? small : whole).format(value);
}

/** Such as "1,000 ordered, 49,000 sold_out". */
export function formatCounts(counts: Record<string, number>): string {
  const parts = Object.entries(counts).map(([name, count]) => `${whole.format(count)} ${name}`);
  return parts.join(', ') || 'none';
}
