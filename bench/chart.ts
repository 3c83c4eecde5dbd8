import { formatFigure } from '../scripts/load/figures.ts';
import { type Comparison, perSecondOf } from './compare.ts';

const WIDTH = 760;
const BARS_X = 190;
const LONGEST_BAR = 400;
const TOP = 48;
const ROW = 60;

// It has a background of its own, since an image cannot know the colours of the page that shows it.
const STYLE = `
  svg { font: 13px system-ui, sans-serif; fill: #1f2328 }
  .paper { fill: #fff } .product { fill: #d9363e } .baseline { fill: #9aa3ad } .note { fill: #59636e }
  .name { font-weight: 600; font-size: 15px } .times { font-weight: 700; font-size: 22px; text-anchor: end }
  @media (prefers-color-scheme: dark) { svg { fill: #f0f6fc } .paper { fill: #0d1117 } .note { fill: #9198a1 } }`;

function drawRow({ name, counts, sides }: Comparison, index: number): string {
  const [product, baseline] = [perSecondOf(sides, 'product'), perSecondOf(sides, 'baseline')];
  const y = TOP + index * ROW;
  const bar = (side: string, perSecond: number, top: number): string => {
    const width = Math.round((LONGEST_BAR * perSecond) / Math.max(product, baseline));
    return `<rect class="${side}" x="${BARS_X}" y="${top}" width="${width}" height="18" rx="2"/>
  <text x="${BARS_X + width + 8}" y="${top + 14}">${formatFigure(perSecond)}</text>`;
  };
  return `
  <text class="name" x="20" y="${y + 15}">${name}</text>
  <text class="note" x="20" y="${y + 34}">${counts}/s</text>
  ${bar('product', product, y)}
  ${bar('baseline', baseline, y + 22)}
  <text class="times" x="${WIDTH - 20}" y="${y + 28}">${(product / baseline).toFixed(1)}×</text>`;
}

/** The product against the baseline, each scenario on a scale of its own. */
export function drawChart(comparisons: Comparison[], caption: string): string {
  const rows = comparisons.filter(
    ({ sides }) => perSecondOf(sides, 'product') / perSecondOf(sides, 'baseline') > 0,
  );
  const height = TOP + rows.length * ROW + 24;
  const key = (side: string, label: string, x: number): string =>
    `<rect class="${side}" x="${x}" y="16" width="12" height="12" rx="2"/><text x="${x + 18}" y="27">${label}</text>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" role="img">
  <title>Seckill against the textbook design</title>
  <style>${STYLE}
  </style>
  <rect class="paper" width="${WIDTH}" height="${height}" rx="8"/>
  ${key('product', 'Seckill', BARS_X)}
  ${key('baseline', 'Textbook baseline', BARS_X + 90)}${rows.map(drawRow).join('')}
  <text class="note" x="20" y="${height - 16}" font-size="11">${caption.replace(/[<&]/g, ' ')}</text>
</svg>
`;
}
