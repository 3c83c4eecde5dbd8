import { randomBytes } from 'node:crypto';
import type { Environment } from '../core/settings.ts';
import { urlOf } from './address.ts';
import { environmentOrDev } from './environment.ts';
import { Failure } from './failure.ts';
import { apiClient } from './load/api-client.ts';
import { Crowd, type CrowdRun } from './load/crowd.ts';
import { claim } from './load/journey.ts';
import { closeBooks, openSale, removeSale } from './rehearsal/mock-sale.ts';
import { showProgress } from './rehearsal/progress.ts';
import { formatReport, ordersTold, reportOf } from './rehearsal/report.ts';
import { readTokens, signTokens } from './rehearsal/tokens.ts';
import { stopSignal } from './stop-signal.ts';

export type RehearseOptions = {
  url?: string;
  buyers?: number;
  stock: number;
  /** In percent of the buyers. */
  repeatClickers: number;
  connections: number;
  perSecond?: number;
  seconds: number;
  poll?: boolean;
  fresh?: boolean;
  tokens?: string;
  json?: boolean;
};

const DEFAULT_BUYERS = 10_000;

/** Every buyer's token and timings are held in memory, and the sale is meant to be brief. */
const MOST = { buyers: 2_000_000, connections: 50_000, seconds: 3600 };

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

async function sendCrowd(
  url: string,
  saleId: string,
  tokens: string[],
  options: RehearseOptions,
  stopped: Promise<void>,
): Promise<CrowdRun> {
  const drop = `/api/sales/${saleId}`;
  // One plain refusal says more than a whole crowd's.
  await apiClient(url, tokens[0] as string)('GET', `${drop}/result`).catch((error: Error) => {
    throw new Failure(`The first buyer's token does not work. ${error.message}`);
  });

  const crowd = new Crowd(url, { ...options, size: tokens.length });
  void stopped.then(() => crowd.stop());
  const follow = options.poll ? 'poll' : 'wait';
  const endProgress = showProgress(crowd.tally, tokens.length);
  try {
    await crowd.connect();
    return await crowd.run((visit) => {
      // Spreads the clickers evenly through the crowd.
      const clicks =
        (visit.index * options.repeatClickers) % 100 < options.repeatClickers ? REPEAT_CLICKS : 1;
      return claim(visit, { drop, token: tokens[visit.index] as string, follow, clicks });
    });
  } finally {
    endProgress();
  }
}

/** Uses the deployment's HTTP API and nothing else, so that it can run from another machine. */
export async function rehearse(options: RehearseOptions): Promise<void> {
  for (const name of ['buyers', 'connections', 'seconds'] as const) {
    if (Number(options[name]) > MOST[name]) throw new Failure(`--${name} can be at most ${MOST[name]}.`);
  }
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
  await openSale(admin, saleId, options.stock, options.seconds);
  try {
    console.error(`Rehearsing at ${url} with the sale ${saleId}`);
    const run = await sendCrowd(url, saleId, tokens, options, stopped);
    const report = reportOf(run, options.stock, await closeBooks(admin, saleId, ordersTold(run)));
    console.log(options.json ? JSON.stringify(report, null, 2) : formatReport(report));
    if (!report.ok) process.exitCode = 1;
  } finally {
    if (!(await removeSale(admin, saleId))) process.exitCode = 1;
  }
}
