import { randomBytes } from 'node:crypto';
import type { Environment } from '../core/settings.ts';
import { urlOf } from './address.ts';
import { environmentOrDev } from './environment.ts';
import { Failure } from './failure.ts';
import { type ApiClient, apiClient } from './load/api-client.ts';
import { Crowd, type CrowdPlan, type CrowdRun, type Journey } from './load/crowd.ts';
import { claim, lookAtResult } from './load/journey.ts';
import { closeBooks, type MockSale, openSale, removeSale } from './rehearsal/mock-sale.ts';
import { showProgress } from './rehearsal/progress.ts';
import { followQueue } from './rehearsal/queue.ts';
import { formatReport, ordersTold, queueReportOf, type Report, reportOf } from './rehearsal/report.ts';
import { readTokens, signTokens } from './rehearsal/tokens.ts';
import { stopSignal } from './stop-signal.ts';

export type RehearseOptions = MockSale & {
  url?: string;
  buyers?: number;
  /** In percent of the buyers. */
  repeatClickers: number;
  connections: number;
  perSecond?: number;
  poll?: boolean;
  fresh?: boolean;
  tokens?: string;
  json?: boolean;
};

const DEFAULT_BUYERS = 10_000;

/** Every buyer's token and timings are held in memory, and the sale is meant to be brief. */
const MOST = { buyers: 2_000_000, connections: 50_000, seconds: 3600, queue: 3600 };

/** As impatient as a person gets, and within the default limit of 10 calls in 5 s. */
const REPEAT_CLICKS = 5;

function addressOf(given: string | undefined, { HOST = '127.0.0.1', PORT = '3000' }: Environment): string {
  const address = given ?? urlOf(HOST, PORT);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url?.protocol.startsWith('http') || url.href !== `${url.origin}/`) {
    throw new Failure('--url must be an address such as https://sale.example, with no path or password.');
  }
  return url.origin;
}

type Stage = { url: string; admin: ApiClient; saleId: string; tokens: string[]; stopped: Promise<void> };

async function sendCrowd({ url, stopped }: Stage, plan: CrowdPlan, journey: Journey): Promise<CrowdRun> {
  const crowd = new Crowd(url, plan);
  void stopped.then(() => crowd.stop());
  const endProgress = showProgress(crowd.tally, plan.size);
  try {
    await crowd.connect();
    return await crowd.run(journey);
  } finally {
    endProgress();
  }
}

async function perform(stage: Stage, options: RehearseOptions): Promise<Report> {
  const { url, admin, saleId, tokens, stopped } = stage;
  const drop = `/api/sales/${saleId}`;
  // One plain refusal says more than a whole crowd's.
  await apiClient(url, tokens[0] as string)('GET', `${drop}/result`).catch((error: Error) => {
    throw new Failure(`The first buyer's token does not work. ${error.message}`);
  });

  const follow = options.poll ? 'poll' : 'wait';
  const arriving = sendCrowd(stage, { ...options, size: tokens.length }, (visit) => {
    // Spreads the clickers evenly through the crowd.
    const clicks = (visit.index * options.repeatClickers) % 100 < options.repeatClickers ? REPEAT_CLICKS : 1;
    return claim(visit, { drop, token: tokens[visit.index] as string, follow, clicks });
  });
  const [run, queue] = await Promise.all([
    arriving,
    options.queue && followQueue(admin, saleId, arriving, stopped),
  ]);
  if (!queue) return reportOf(run, options.stock, await closeBooks(admin, saleId, ordersTold(run)));

  console.error('The buyers look at their results');
  const results = await sendCrowd(
    stage,
    { ...options, perSecond: undefined, size: run.visits.length },
    (visit) => lookAtResult(visit, { drop, token: tokens[visit.index] as string }),
  );
  return queueReportOf(
    run,
    results,
    queue,
    options.stock,
    await closeBooks(admin, saleId, ordersTold(results)),
  );
}

/** Uses the deployment's HTTP API and nothing else, so that it can run from another machine. */
export async function rehearse(options: RehearseOptions): Promise<void> {
  for (const name of ['buyers', 'connections', 'seconds', 'queue'] as const) {
    if (Number(options[name]) > MOST[name]) throw new Failure(`--${name} can be at most ${MOST[name]}.`);
  }
  if (options.ordersPerSecond && !options.queue) throw new Failure('--orders-per-second needs --queue.');
  if (options.stock / (options.ordersPerSecond ?? Infinity) > MOST.seconds)
    throw new Failure(`At that pace, the stock would last for more than ${MOST.seconds} seconds.`);
  const env = environmentOrDev();
  const url = addressOf(options.url, env);
  if (!env.SECKILL_ADMIN_TOKEN) {
    throw new Failure(
      "Set SECKILL_ADMIN_TOKEN to the deployment's admin token, or to a key with the admin role.",
    );
  }
  const admin = apiClient(url, env.SECKILL_ADMIN_TOKEN);
  const saleId = `rehearsal-${randomBytes(12).toString('hex')}`;
  const tokens = options.tokens
    ? readTokens(options.tokens, options.buyers)
    : signTokens(env, saleId, options.buyers ?? DEFAULT_BUYERS);

  // From here on Ctrl-C only stops the crowd, so that the sale is still removed.
  const stopped = stopSignal();
  await openSale(admin, saleId, options);
  try {
    console.error(`Rehearsing at ${url} with the sale ${saleId}`);
    const report = await perform({ url, admin, saleId, tokens, stopped }, options);
    console.log(options.json ? JSON.stringify(report, null, 2) : formatReport(report));
    if (!report.ok) process.exitCode = 1;
  } finally {
    if (!(await removeSale(admin, saleId))) process.exitCode = 1;
  }
}
