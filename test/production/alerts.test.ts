import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { useFolders } from '../support/command.ts';
import { startStack } from '../support/stack.ts';

const rulesFile = join(import.meta.dirname, '../../examples/alerts.yml');
const rules = readFileSync(rulesFile, 'utf8');

/** For each alert: the series that raises it, and that series' values every 15 s when all is well and when not. */
const troubles = {
  SeckillUnreachable: ['up{job="seckill"}', '1x20', '0x20'],
  SeckillServiceDown: ['seckill_service_up{service="mysql"}', '1x20', '0x20'],
  SeckillNoWorker: ['seckill_processes{role="worker"}', '2x20', '0x20'],
  SeckillBacklog: ['seckill_queued_tickets', '500x20', '50000x20'],
  SeckillTurningBuyersAway: ['seckill_answers_total{outcome="unavailable"}', '0+1x20', '0+500x20'],
  SeckillDeadlinesOverdue: ['seckill_overdue_seconds{deadline="payment"}', '0.2x20', '0+15x20'],
  SeckillDropStuck: ['seckill_stuck_seconds{drop="sale:tea"}', '1x20', '0+15x20'],
  SeckillLedgerWentBack: ['seckill_went_back_seconds', '9000+15x20', '0+15x20'],
  SeckillClaimsLost: ['seckill_lost_claims', '0x20', '1x20'],
  SeckillEventsLate: ['seckill_oldest_event_seconds', '1x20', '100+15x20'],
  SeckillEventsFailed: ['seckill_undelivered_events{status="failed"}', '0x20', '1x20'],
  SeckillMessagesParked: ['seckill_queue_messages{queue="parked"}', '0x20', '1x20'],
  SeckillProcessSaturated: ['seckill_busy_seconds_total{role="server"}', '0+5x20', '0+15x20'],
};

describe('The example alerts', () => {
  const newFolder = useFolders();

  it('read series that a server really gives, in a form that promtool accepts', async () => {
    const stack = await startStack();
    await stack.buyer('buyer-1').buy((await stack.createSale()).id);
    const { body } = await stack.admin.get('/metrics').finally(() => stack.stop());
    await execa('promtool', ['check', 'metrics'], { input: body });
    // A series that exists only during a trouble is still declared.
    for (const [, name, label] of rules.matchAll(/(seckill_\w+)(?:\{(.*?)\})?/g))
      expect(body).to.match(new RegExp(label ? `^${name}\\b.*${label}` : `^# TYPE ${name} `, 'm'));
  });

  it('each fire for their own trouble, and for no other', async () => {
    expect([...rules.matchAll(/alert: (\w+)/g)].map(([, name]) => name)).to.eql(Object.keys(troubles));
    const tests = Object.keys(troubles).map((alert) => ({
      interval: '15s',
      input_series: [
        { series: 'seckill_answers_total{outcome="ok"}', values: '0+1000x20' },
        ...Object.entries(troubles).map(([name, [series, well, ill]]) => ({
          series,
          values: name === alert ? ill : well,
        })),
      ],
      promql_expr_test: [
        {
          expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
          eval_time: '5m',
          exp_samples: [{ labels: `{alertname="${alert}"}`, value: 1 }],
        },
      ],
    }));
    const file = join(newFolder(), 'tests.json');
    writeFileSync(file, JSON.stringify({ rule_files: [rulesFile], evaluation_interval: '15s', tests }));
    expect((await execa('promtool', ['test', 'rules', file])).stdout).to.include('SUCCESS');
  });
});
