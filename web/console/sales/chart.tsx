import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import UPlot from 'uplot';
import { useFormat } from '../../shared/format.ts';
import { useLanguage } from '../../shared/language.tsx';
import { wallTime } from '../local-time.ts';
import { Panel } from '../parts/page.tsx';

/** `colour` names a CSS variable. */
export type Series = { label: string; colour: string; values: number[] };

const HEIGHT = 150;
/** A chart that has just opened does not stretch its few points across the whole width. */
const MIN_SPAN_SECONDS = 30;

function optionsFor(
  box: HTMLElement,
  series: Series[],
  locale: string,
  onHover: (at?: number) => void,
): UPlot.Options {
  // Looked up at each drawing, so that the canvas follows a change between light and dark.
  const paint =
    (variable: string, alpha = '') =>
    (): string =>
      getComputedStyle(box).getPropertyValue(variable).trim() + alpha;
  const axis = { stroke: paint('--muted'), ticks: { show: false }, font: `11px ${paint('--font')()}` };
  const compact = new Intl.NumberFormat(locale, { notation: 'compact', maximumSignificantDigits: 3 });
  return {
    width: box.clientWidth,
    height: HEIGHT,
    padding: [8, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false } },
    scales: {
      x: { range: (_plot, min, max) => [Math.min(min, max - MIN_SPAN_SECONDS), max] },
      y: { range: (_plot, _min, max) => [0, Math.max(max * 1.1, 4)] },
    },
    axes: [
      {
        ...axis,
        size: 24,
        space: 90,
        grid: { show: false },
        values: (_plot, ticks) => ticks.map((tick) => wallTime(tick * 1000).slice(11)),
      },
      {
        ...axis,
        size: 42,
        grid: { stroke: paint('--line'), width: 1 },
        values: (_plot, ticks) => ticks.map((tick) => compact.format(tick)),
      },
    ],
    series: [
      {},
      ...series.map(({ colour }) => ({
        stroke: paint(colour),
        fill: paint(colour, '14'),
        width: 2,
        points: { show: false },
      })),
    ],
    hooks: { setCursor: [(plot) => onHover(plot.cursor.idx ?? undefined)] },
  };
}

type Props = { title: string; seconds: number[]; series: Series[] };

/** Lines over time. The legend gives the values under the pointer, or else the latest. */
export function Chart({ title, seconds, series }: Props): VNode {
  const { locale } = useLanguage();
  const format = useFormat();
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<UPlot>(undefined);
  const [hovered, setHovered] = useState<number>();
  const data: UPlot.AlignedData = [seconds, ...series.map(({ values }) => values)];

  useEffect(() => {
    const element = box.current;
    if (!element) return undefined;
    const made = new UPlot(optionsFor(element, series, locale, setHovered), data, element);
    const resizes = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height: HEIGHT }));
    resizes.observe(element);
    plot.current = made;
    return () => {
      resizes.disconnect();
      made.destroy();
    };
  }, [locale, series.map(({ label }) => label).join()]);
  useEffect(() => plot.current?.setData(data), [seconds.at(-1)]);

  return (
    <Panel title={title}>
      <div class="chart" ref={box} aria-hidden="true" />
      <ul class="legend">
        {series.map(({ label, colour, values }) => (
          <li key={label}>
            <i style={{ background: `var(${colour})` }} />
            {label} <strong>{format.count(values.at(hovered ?? -1) ?? 0)}</strong>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
