import { expect } from 'chai';
import { allOf, bodyOf } from '../support/answers.ts';
import { eventually } from '../support/eventually.ts';
import { USERS } from './trade.ts';

function without(item, fields) {
  const rest = { ...item };
  for (const field of fields) delete rest[field];
  return rest;
}

/** What settling the queued tickets and expiring the overdue order rightly change. Tests check those apart. */
const MOVING_FIELDS = {
  teapot: ['queued', 'remaining', 'sold', 'unpaid'],
  'shoe-41': ['queued', 'remaining', 'sold', 'unpaid'],
  undrawn: ['queued'],
  partly: ['sharesLeft', 'claimedMinor'],
  lapsing: ['state', 'remaining', 'sold', 'unpaid'],
};
const standsStill = (item) => !/moving-/.test((item.data ?? item).userId ?? item.name ?? '');
const steady = (item) => without(item, MOVING_FIELDS[item.id] ?? []);

/** Buyers see a drop from a server's cache, which may be a second behind what operators see. */
async function untilCachesAgree({ admin, buyer }) {
  for (const kind of ['sales', 'envelopes']) {
    for (const { id } of await allOf(admin, `/api/admin/${kind}`)) {
      await eventually(async () => {
        const { status, body } = await buyer('ann').get(`/api/${kind}/${id}`);
        if (status === 404) return;
        const truth = await bodyOf(admin.get(`/api/admin/${kind}/${id}`));
        const shared = Object.keys(steady(body)).filter((field) => field in truth);
        for (const field of shared) expect(body[field], `${id}.${field}`).to.eql(truth[field]);
      });
    }
  }
}

/** All that the API says to operators, visitors and each user, by who asked and what. It changes nothing. */
export async function record(deployment) {
  const { admin } = deployment;
  await untilCachesAgree(deployment);
  const said = {};
  const list = async (who, client, path) =>
    (said[`${who} ${path}`] = (await allOf(client, path)).filter(standsStill).map(steady));
  async function read(who, client, path) {
    const { status, body } = await client.get(path);
    // The wording of a refusal may change. Its code may not.
    said[`${who} ${path}`] = status === 200 ? steady(body) : { status, code: body.code };
  }

  const sales = await list('admin', admin, '/api/admin/sales');
  const envelopes = await list('admin', admin, '/api/admin/envelopes');
  for (const name of ['orders', 'statement', 'changes', 'campaigns', 'campaigns/gala/members'])
    await list('admin', admin, `/api/admin/${name}`);
  for (const { id } of envelopes) await list('admin', admin, `/api/admin/envelopes/${id}/shares`);
  said['admin /api/admin/events'] = (await allOf(admin, '/api/admin/events'))
    .filter(standsStill)
    .map((event) => without(event, ['status', 'attempts', 'nextAttemptAt', 'lastError']));

  const raffles = sales.filter(({ mode }) => mode === 'raffle');
  await list('visitor', deployment.client(), '/api/sales');
  for (const path of [...sales.map(({ id }) => id), ...raffles.map(({ id }) => `${id}/draw`)])
    await read('visitor', deployment.client(), `/api/sales/${path}`);

  const paths = [
    '/api/campaigns/gala',
    '/api/envelopes/emptied',
    ...sales.map(({ id }) => `/api/sales/${id}/result`),
    ...raffles.map(({ id }) => `/api/sales/${id}/entry`),
    ...envelopes.map(({ id }) => `/api/envelopes/${id}/result`),
  ];
  await Promise.all(
    USERS.map(async (userId) => {
      const buyer = deployment.buyer(userId);
      for (const path of ['/api/orders', '/api/envelopes', '/api/envelopes/emptied/shares'])
        await list(userId, buyer, path);
      for (const path of paths) await read(userId, buyer, path);
    }),
  );
  return said;
}

/** Where `now` does not include `before`. An object may gain fields; a list keeps its length and its order. */
export function differences(before, now, at = '') {
  const isNested = (value) => typeof value === 'object' && value !== null;
  if (!isNested(before) || !isNested(now) || Array.isArray(before) !== Array.isArray(now))
    return before === now ? [] : [`${at}: was ${JSON.stringify(before)}, is ${JSON.stringify(now)}`];
  if (Array.isArray(before) && before.length !== now.length)
    return [`${at}: had ${before.length} items, has ${now.length}`];
  return Object.keys(before).flatMap((key) => differences(before[key], now[key], at ? `${at}.${key}` : key));
}
