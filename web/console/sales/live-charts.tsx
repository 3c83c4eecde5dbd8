import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { LiveSale } from '../../../core/api/sales.ts';
import { labelOf, useText } from '../text/text.ts';
import { Chart, type Series } from './chart.tsx';

/** Ten minutes of them. */
const MAX_SAMPLES = 600;
/** An action reloads at once, and a rate over so short a time would be a false spike. */
const MIN_GAP_MS = 500;

const REASON_COLOURS = [
  '--series-red',
  '--series-amber',
  '--series-violet',
  '--series-blue',
  '--series-teal',
  '--series-grey',
];

export const refusedInAll = ({ refused }: LiveSale): number =>
  Object.values(refused).reduce((sum, count) => sum + count, 0);

/** Charts the samples that have come in since the page was opened. */
export function LiveCharts({ live }: { live: LiveSale }): VNode {
  const t = useText();
  const [samples, setSamples] = useState([live]);
  useEffect(() => {
    const gapMs = Date.parse(live.at) - Date.parse(samples.at(-1)?.at ?? '');
    if (gapMs >= MIN_GAP_MS) setSamples([...samples, live].slice(-MAX_SAMPLES));
  }, [live]);

  const seconds = samples.map(({ at }) => Date.parse(at) / 1000);
  const level = (
    label: string,
    colour: string,
    read: (sample: LiveSale, index: number) => number,
  ): Series => ({ label, colour, values: samples.map(read) });
  const rate = (label: string, colour: string, read: (sample: LiveSale) => number): Series =>
    level(label, colour, (sample, index) => {
      const before = samples[index - 1];
      if (!before) return 0;
      // The counters start again from zero if Redis loses them.
      const rise = Math.max(0, read(sample) - read(before));
      return Math.round((1000 * rise) / (Date.parse(sample.at) - Date.parse(before.at)));
    });
  const reasons = [...new Set(samples.flatMap(({ refused }) => Object.keys(refused)))];

  const queueCharts: [title: string, series: Series[]][] = [
    [
      t.queue.people,
      [
        level(t.states.entered, '--series-violet', ({ sale }) => sale.entered),
        level(t.queue.waiting, '--series-teal', ({ sale }) => sale.waiting),
      ],
    ],
    [t.queue.pace, [rate(t.queue.turns, '--series-green', ({ sale }) => sale.serving)]],
  ];
  const charts: typeof queueCharts = [
    ...(live.sale.mode === 'queue' ? queueCharts : []),
    [
      t.live.traffic,
      [
        rate(t.live.requests, '--series-blue', ({ requests }) => requests),
        rate(t.live.admitted, '--series-green', ({ admitted }) => admitted),
      ],
    ],
    [
      t.live.units,
      [
        level(t.live.left, '--series-blue', ({ sale }) => sale.remaining),
        level(t.live.sold, '--series-amber', ({ sale }) => sale.sold),
        level(t.live.paid, '--series-green', ({ sale }) => sale.paid),
      ],
    ],
    [
      t.live.refusals,
      reasons.length === 0
        ? [rate(t.live.refused, '--series-red', refusedInAll)]
        : reasons.map((reason, index) =>
            rate(
              labelOf(t.reasons, reason),
              REASON_COLOURS[index] ?? '--series-grey',
              ({ refused }) => refused[reason] ?? 0,
            ),
          ),
    ],
    [
      t.live.queue,
      [
        level(t.live.backlog, '--series-violet', ({ backlog }) => backlog),
        ...(live.sale.waitlist ? [level(t.live.waiting, '--series-teal', ({ sale }) => sale.waiting)] : []),
      ],
    ],
  ];
  return (
    <div class="panels">
      {charts.map(([title, series]) => (
        <Chart key={title} title={title} seconds={seconds} series={series} />
      ))}
    </div>
  );
}
