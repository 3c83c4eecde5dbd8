import { formatFigure } from '../../scripts/load/figures.ts';
import { formatTable, formatVerdict } from '../report.ts';
import type { ShapeResult } from './shapes.ts';
import { SLOWLOG_FROM_MS } from './slowlog.ts';
import type { Step } from './trial.ts';

const HEADINGS = [
  '',
  'count',
  'seconds',
  'per second',
  'p99, ms',
  'server, MB',
  'worker, MB',
  'Redis, MB',
  'slowest Redis call',
];

function rowOf({ name, count, seconds, latency, usage, slowestRedisCall: call }: Step): string[] {
  const peaks = [usage.server, usage.worker, usage.redis].map((process) => process?.peakMb);
  return [
    name,
    ...[count, seconds, count > 1 ? count / seconds : undefined, latency?.p99Ms, ...peaks].map(formatFigure),
    call ? `${formatFigure(call.ms)} ms, ${call.command}` : `under ${SLOWLOG_FROM_MS} ms`,
  ];
}

export function formatShape({ name, about, steps }: ShapeResult): string {
  const verdicts = steps.flatMap((step) => step.verdicts.map(formatVerdict));
  return [`${name}: ${about}`, formatTable([HEADINGS, ...steps.map(rowOf)]), ...verdicts].join('\n');
}
