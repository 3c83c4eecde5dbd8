import { formatFigure } from '../load/figures.ts';
import type { Tally } from '../load/visit.ts';

const CLEAR_LINE = '\r\x1b[K';

/**
 * On standard error: one line that is rewritten in a terminal, and otherwise a line a second. Gives the
 * function that ends it. Not clack's bar, which exits on Ctrl-C before the sale could be removed.
 */
export function showProgress(tally: Tally, buyers: number): () => void {
  const { stderr } = process;
  function show(): void {
    const done = Object.values(tally.outcomes).reduce((sum, count) => sum + count, 0);
    const [some, all, orders] = [done, buyers, tally.outcomes.ordered ?? 0].map(formatFigure);
    const line = `${some} of ${all} buyers, ${orders} orders`;
    const bar = '█'.repeat(Math.floor((20 * done) / buyers)).padEnd(20, '░');
    stderr.write(stderr.isTTY ? `${CLEAR_LINE}${bar} ${line}` : `${line}\n`);
  }
  const timer = setInterval(show, stderr.isTTY ? 200 : 1000);
  return () => {
    clearInterval(timer);
    if (stderr.isTTY) stderr.write(CLEAR_LINE);
    else show();
  };
}
