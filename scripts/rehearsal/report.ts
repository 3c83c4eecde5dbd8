import type { CrowdRun } from '../load/crowd.ts';
import { formatCounts, formatFigure } from '../load/figures.ts';
import { type Latency, latencyOf } from '../load/latency.ts';
import type { Tally, Visit } from '../load/visit.ts';
import type { Books } from './mock-sale.ts';
import type { QueueFigures } from './queue.ts';

export type Report = Tally & {
  ok: boolean;
  problems: string[];
  stock: number;
  buyers: number;
  seconds: number;
  buyersPerSecond: number;
  orders: number;
  /** Up to the last winner's answer: the time spent refusing the rest is not held against it. */
  ordersPerSecond: number;
  soldOutAfterSeconds: number | null;
  latency: { all: Latency | null; winners: Latency | null };
  audit: Books['audit'];
  queue?: QueueFigures;
};

const winnersOf = (run: CrowdRun): Visit[] => run.visits.filter((visit) => visit.outcome === 'ordered');

/** Two tokens in a file may be one buyer's, and are then told of the same order. */
export const ordersTold = (run: CrowdRun): number =>
  new Set(winnersOf(run).map((visit) => visit.claimId)).size;

function problemsOf(run: CrowdRun, { sold, queued, audit }: Books): string[] {
  const told = ordersTold(run);
  return [
    ...audit.drops.flatMap((drop) => drop.problems.map(({ check, detail }) => `Audit, ${check}: ${detail}`)),
    sold < told && `Buyers were told of ${told} orders, but ${sold} are stored.`,
    queued > 0 && `${queued} claims are still queued. Is a worker running, and does it keep up?`,
    told === 0 && 'No buyer was told of an order.',
  ].filter((problem) => problem !== false);
}

export function reportOf(run: CrowdRun, stock: number, books: Books): Report {
  const { visits, startedAt, seconds, ...tally } = run;
  const winners = winnersOf(run);
  const answered = visits.filter((visit) => visit.outcome !== 'stopped');
  const sellingMs = winners.reduce((last, visit) => Math.max(last, visit.endedAt - startedAt), 0);
  const sellingSeconds = Math.ceil(sellingMs) / 1000;
  const told = ordersTold(run);
  const problems = problemsOf(run, books);
  return {
    ok: problems.length === 0,
    problems,
    stock,
    buyers: visits.length,
    seconds: Math.ceil(seconds * 1000) / 1000,
    buyersPerSecond: Math.round(answered.length / seconds),
    orders: books.sold,
    ordersPerSecond: told && Math.round(told / sellingSeconds),
    soldOutAfterSeconds: told >= stock ? sellingSeconds : null,
    latency: { all: latencyOf(answered), winners: latencyOf(winners) },
    ...tally,
    audit: books.audit,
  };
}

/** Takes the crowd's figures from its `arrival`, the winners from the `results`, and the pace from the queue itself. */
export function queueReportOf(
  arrival: CrowdRun,
  results: CrowdRun,
  queue: QueueFigures,
  stock: number,
  books: Books,
): Report {
  const served = queue.servedAfterSeconds;
  const problems = [
    ...problemsOf(results, books),
    ...(served === null ? ['The queue was not served to its end. Is a worker running?'] : []),
  ];
  return {
    ...reportOf(arrival, stock, books),
    ok: problems.length === 0,
    problems,
    ordersPerSecond: served ? Math.round(books.sold / served) : 0,
    soldOutAfterSeconds: books.sold >= stock ? served : null,
    requests: arrival.requests + results.requests,
    outcomes: results.outcomes,
    queue,
  };
}

function formatQueue({ shuffled, shuffledAfterSeconds, servedAfterSeconds }: QueueFigures): string {
  const [entries, ranked, served] = [
    shuffled,
    shuffledAfterSeconds ?? undefined,
    servedAfterSeconds ?? undefined,
  ].map(formatFigure);
  return `${entries} entries shuffled ${ranked} s after the start, last order after ${served} s`;
}

function formatLatency(latency: Latency | null): string {
  if (!latency) return '-';
  const [p50, p99, max] = [latency.p50Ms, latency.p99Ms, latency.maxMs].map(formatFigure);
  return `median ${p50} ms, p99 ${p99} ms, slowest ${max} ms`;
}

export function formatReport(report: Report): string {
  const figure = formatFigure;
  const lines = {
    Buyers: `${figure(report.buyers)} in ${figure(report.seconds)} s, ${figure(report.buyersPerSecond)} a second`,
    Orders: `${figure(report.orders)} of ${figure(report.stock)} units, ${figure(report.ordersPerSecond)} a second`,
    'Sold out': report.soldOutAfterSeconds === null ? 'no' : `after ${figure(report.soldOutAfterSeconds)} s`,
    ...(report.queue && { Queue: formatQueue(report.queue) }),
    'Wait, all': formatLatency(report.latency.all),
    ...(!report.queue && { 'Wait, winners': formatLatency(report.latency.winners) }),
    Requests: figure(report.requests),
    Refusals: formatCounts(report.refusals),
    Admitted: figure(report.admitted),
    'Final answers': formatCounts(report.outcomes),
    Audit: report.audit.ok ? 'passed' : 'FAILED',
  };
  return [...Object.entries(lines).map(([label, text]) => label.padEnd(15) + text), ...report.problems].join(
    '\n',
  );
}
