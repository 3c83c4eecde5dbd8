import { AggregatorRegistry, type Registry } from 'prom-client';
import { type Report, stuckDropsIn } from '../../engine/monitoring/roster.ts';
import type { Vitals } from '../../engine/monitoring/vitals.ts';
import { type Metric, metric } from './answers.ts';

export type ServerFigures = { answers: Metric[]; waiters: number; streams: number };
type AnyReport = Report<ServerFigures | undefined>;

type Sample = Metric['values'][number];

const by = (label: string, values: Record<string, number> = {}): Sample[] =>
  Object.entries(values).map(([name, value]) => ({ labels: { [label]: name }, value }));
const alone = (value: number | undefined): Sample[] => (value === undefined ? [] : [{ labels: {}, value }]);
const secondsSince = (time: number | null): number => Math.max(Date.now() - (time ?? Infinity), 0) / 1000;

/** Each process has series of its own, so one that ends or falls silent lowers no counter. */
function ofProcesses(reports: AnyReport[]): object[] {
  const each = (read: (report: AnyReport) => number | undefined): Sample[] =>
    reports.flatMap((report) => {
      const value = report.stopped ? undefined : read(report);
      return value === undefined ? [] : { labels: { process: report.process, role: report.role }, value };
    });
  const answers = reports.flatMap(({ process, figures }) =>
    (figures?.answers ?? []).map((own) => ({
      ...own,
      values: own.values.map((sample) => ({ ...sample, labels: { process, ...sample.labels } })),
    })),
  );
  const busy = each(({ busySeconds }) => busySeconds);
  const resident = each(({ residentBytes }) => residentBytes);
  const heap = each(({ heapBytes }) => heapBytes);
  const waiters = each(({ figures }) => figures?.waiters);
  const streams = each(({ figures }) => figures?.streams);
  return [
    ...answers,
    metric('counter', 'busy_seconds_total', 'Time that the event loop was not idle', busy),
    metric('gauge', 'resident_bytes', 'Resident memory', resident),
    metric('gauge', 'heap_bytes', 'JavaScript heap in use', heap),
    metric('gauge', 'waiters', 'Calls held until their result is final', waiters),
    metric('gauge', 'streams', 'Open event streams', streams),
  ];
}

/** A figure whose store did not answer is left out, never given as zero. */
function ofDeployment(
  reports: AnyReport[] | undefined,
  { queuedTickets, messages, backlog }: Vitals,
): object[] {
  const running = (role: string): number =>
    reports?.filter((report) => report.role === role && !report.stopped).length ?? 0;
  const processes = reports && { server: running('server'), worker: running('worker') };
  const up = { redis: reports ? 1 : 0, mysql: backlog ? 1 : 0, rabbitmq: messages ? 1 : 0 };
  const overdue = backlog && {
    payment: secondsSince(backlog.paymentDueAt),
    drop: secondsSince(backlog.dropDueAt),
  };
  const stuck = [...stuckDropsIn(reports ?? []).values()].map(({ dropId, forMs }) => ({
    labels: { drop: dropId },
    value: forMs / 1000,
  }));
  const wentBack = backlog?.wentBackAt ? secondsSince(backlog.wentBackAt) : undefined;
  const eventAge = backlog && secondsSince(backlog.eventWaitingSince);
  return [
    metric('gauge', 'service_up', 'Whether a service answered this scrape', by('service', up)),
    metric('gauge', 'processes', 'Running servers and workers', by('role', processes)),
    metric('gauge', 'queued_tickets', 'Claims admitted and not yet settled', alone(queuedTickets)),
    metric('gauge', 'queue_messages', 'Messages that no worker has taken', by('queue', messages)),
    metric('gauge', 'overdue_seconds', 'Age of the oldest deadline not applied', by('deadline', overdue)),
    metric(
      'gauge',
      'undelivered_events',
      'Events that the shop has not taken',
      by('status', backlog?.events),
    ),
    metric('gauge', 'stuck_seconds', 'How long a drop has been taking no change', stuck),
    metric(
      'gauge',
      'went_back_seconds',
      'Since the ledger was last found to have lost commits',
      alone(wentBack),
    ),
    metric(
      'gauge',
      'lost_claims',
      'Claims that could not be put back after that',
      alone(backlog?.lostClaims),
    ),
    metric('gauge', 'oldest_event_seconds', 'Age of the oldest event still being sent', alone(eventAge)),
  ];
}

/** `reports` is undefined if Redis did not answer. */
export const registryOf = (reports: AnyReport[] | undefined, own: AnyReport, vitals: Vitals): Registry =>
  AggregatorRegistry.aggregate([[...ofDeployment(reports, vitals), ...ofProcesses(reports ?? [own])]]);
