import { formatCounts, formatFigure } from '../scripts/load/figures.ts';
import { type Comparison, perSecondOf, type SideResult } from './compare.ts';
import { rateOf } from './round.ts';
import type { Usage } from './usage.ts';
import type { Verdict } from './verdict.ts';

/** The first column is set to the left and the others to the right. */
export function formatTable(rows: string[][]): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widthOf(column)) : cell.padStart(widthOf(column));
  return rows.map((row) => `  ${row.map(pad).join('   ')}`.trimEnd()).join('\n');
}

export const formatVerdict = ({ what, value, target, met }: Verdict): string =>
  `  ${met ? 'met   ' : 'MISSED'}  ${what}: ${formatFigure(value)} (target ${target})`;

function formatUsage(usage: Usage[string] | undefined, visitors: number): string {
  return usage
    ? `${formatFigure((1000 * usage.cpuMs) / visitors)} µs, ${formatFigure(usage.peakMb)} MB`
    : '-';
}

/** Each side's median round, in a column. */
export function formatComparison({ name, about, counts, sides, verdicts }: Comparison): string {
  const row = (label: string, cell: (result: SideResult) => number | string | undefined): string[] => [
    label,
    ...sides.map(cell).map((value) => (typeof value === 'string' ? value : formatFigure(value))),
  ];
  const namesIn = (part: 'usage' | 'figures'): string[] => [
    ...new Set(sides.flatMap(({ median }) => Object.keys(median[part]))),
  ];
  const rows = [
    row('', ({ side }) => side),
    row(`${counts} per second`, ({ perSecond }) => perSecond),
    row('in each round', ({ rounds }) => rounds.map((round) => formatFigure(rateOf(round))).join(' ')),
    row('times the baseline', ({ perSecond }) => perSecond / perSecondOf(sides, 'baseline')),
    row('% of the bare server', ({ perSecond }) => (100 * perSecond) / perSecondOf(sides, 'bare')),
    row('p50, ms', ({ median }) => median.latency?.p50Ms),
    row('p99, ms', ({ median }) => median.latency?.p99Ms),
    row('requests', ({ median }) => median.requests),
    row('refusals', ({ median }) => formatCounts(median.refusals)),
    row('admitted', ({ median }) => median.admitted),
    row('final answers', ({ median }) => formatCounts(median.outcomes)),
    row('stored and verified', ({ median }) => median.stored || undefined),
    ...namesIn('figures').map((figure) => row(figure, ({ median }) => median.figures[figure])),
    ...namesIn('usage').map((process) =>
      row(`${process}: CPU per buyer, peak memory`, ({ median }) =>
        formatUsage(median.usage[process], median.visitors),
      ),
    ),
  ];
  const measured = rows.filter((cells) => cells.slice(1).some((cell) => cell !== '-'));
  return [`${name}: ${about}`, formatTable(measured), ...verdicts.map(formatVerdict)].join('\n');
}

export function formatSummary(comparisons: Comparison[]): string {
  const rows = comparisons.map(({ name, sides, verdicts }) => {
    const [product, baseline, bare] = [
      perSecondOf(sides, 'product'),
      perSecondOf(sides, 'baseline'),
      perSecondOf(sides, 'bare'),
    ];
    const figures = [product, baseline, product / baseline, bare, (100 * product) / bare];
    return [
      name,
      ...figures.map(formatFigure),
      `${verdicts.filter(({ met }) => met).length} of ${verdicts.length}`,
    ];
  });
  return formatTable([
    ['per second', 'product', 'baseline', 'times', 'bare', '% of bare', 'targets met'],
    ...rows,
  ]);
}
