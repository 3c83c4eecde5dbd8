import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { expect } from 'chai';
import { bodyOf } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { skipTo } from './support/ledger.ts';
import { inSeconds, saleInput } from './support/stack.ts';
import { useStack } from './support/suite.ts';

/** The schema with its references written out, and closed, so that a field which it leaves out is a fault. */
function closed(schema, document) {
  if (Array.isArray(schema)) return schema.map((item) => closed(item, document));
  if (typeof schema !== 'object' || schema === null) return schema;
  const resolved = ({ $ref, ...rest }) =>
    $ref ? { ...document.components.schemas[$ref.split('/').at(-1)], ...rest } : rest;
  const { allOf, ...own } = resolved(schema);
  const parts = (allOf ?? []).map((part) => (part.$ref ? closed(part, document) : part));
  const merged = Object.assign({}, ...parts, own);
  if (parts.some(({ properties }) => properties)) {
    merged.properties = Object.assign({}, ...parts.map(({ properties }) => properties));
    merged.required = [...new Set(parts.flatMap(({ required }) => required ?? []))];
  }
  const entries = Object.entries(merged).map(([name, value]) => [name, closed(value, document)]);
  return { ...(merged.properties && { additionalProperties: false }), ...Object.fromEntries(entries) };
}

describe('/openapi.json', () => {
  const env = { SECKILL_CHECKOUT_URL: 'https://shop.example/pay', SECKILL_USER_ENVELOPE_MAX_MINOR: '1000' };
  const stack = useStack({ webhooks: true, env });
  const ajv = addFormats(new Ajv2020({ strict: false }));
  const called = new Set();
  let document;
  before(async () => {
    document = await bodyOf(stack.client().get('/openapi.json'));
  });

  function expectValid(schema, value, what) {
    const validate = ajv.compile(closed(schema, document));
    expect(
      validate(value),
      `${what}: ${ajv.errorsText(validate.errors)} in ${JSON.stringify(value)}`,
    ).to.equal(true);
  }

  /** Holds an answer against the file's entry for that call, and gives its body. */
  function documented(method, path, { status, headers, body }, sent?) {
    const fits = (template) => new RegExp(`^${template.replace(/{\w+}/g, '[^/]+')}(\\?|$)`).test(path);
    const template = Object.keys(document.paths).find(fits);
    const { responses, requestBody } = document.paths[template][method];
    const what = `${method} ${template}`;
    const requestSchema = requestBody?.content['application/json']?.schema;
    if (requestSchema && status < 400) expectValid(requestSchema, sent ?? {}, `the request to ${what}`);
    const { content } = responses[status < 400 ? status : 'default'];
    if (content) expectValid(content[headers['content-type'].split(';')[0]].schema, body, what);
    else expect(body).to.equal('');
    if (status < 400) called.add(what);
    return body;
  }

  const callsAs = (client) => async (method, path, sent?, headers?) => {
    const answer = await client().call(method.toUpperCase(), path, sent, headers);
    expect(answer.status, `${method} ${path}: ${JSON.stringify(answer.body)}`).to.be.below(400);
    return documented(method, path, answer, sent);
  };
  const admin = (method, path, ...rest) => callsAs(() => stack.admin)(method, `/api/admin/${path}`, ...rest);
  const buyer = callsAs(() => stack.buyer('buyer-1', { name: 'Buyer' }));
  const claim = async (drop) =>
    buyer('post', (await buyer('post', `${drop}/path`)).path, {}, { prefer: 'wait=10' });
  const payment = { reference: 'pay-1', amountMinor: 500 };

  it('matches the answers about sales and orders', async () => {
    await admin('put', 'sales/tea', saleInput({ priceMinor: 500, sku: 'TEA-1', imageUrl: '/tea.svg' }));
    const { order } = await claim('/api/sales/tea');
    await buyer('post', `/api/orders/${order.id}/cancel`);
    const { id } = (await claim('/api/sales/tea')).order;
    for (const path of ['sales', 'sales/tea', 'sales/tea/result', 'orders', `orders/${id}`])
      await buyer('get', `/api/${path}`);
    await admin('post', `orders/${id}/extend`);
    await admin('post', `orders/${id}/pay`, { ...payment, chargedMinor: 600, metadata: { city: 'Suzhou' } });
    await admin('post', `orders/${id}/cancel`);
    await admin('post', `refunds/${(await admin('get', 'refunds')).items[0].id}/done`, {
      reference: 'back-1',
    });
    await admin('patch', 'sales/tea', { stock: 20 });
    for (const action of ['pause', 'resume']) await admin('post', `sales/tea/${action}`);
    for (const path of ['', '/tea', '/tea/live', '/tea/take-up', '/tea/orders', '/tea/orders.csv'])
      await admin('get', `sales${path}`);
    for (const path of ['orders', `orders/${id}`]) await admin('get', path);
    const sheet = `id,title,price,currency,stock,starts_at,ends_at\ncup,Cup,1,CNY,1,${inSeconds(60)},${inSeconds(600)}`;
    await admin('post', 'preload?name=sales.csv', Buffer.from(sheet));
    await admin('post', 'repeats', { saleIds: ['cup'], starts: [inSeconds(9000)], dryRun: true });
    await admin('delete', 'sales/cup');
  });

  it('matches the answers about the waiting list, the raffle and the challenge', async () => {
    await admin('put', 'sales/line', saleInput({ stock: 0, waitlist: true }));
    await buyer('post', '/api/sales/line/waitlist');
    for (const path of ['claims', 'sales/line/standing']) await buyer('get', `/api/${path}`);
    await buyer('delete', '/api/sales/line/waitlist');
    await admin('put', 'sales/guarded', saleInput({ challenge: true }));
    await buyer('get', '/api/sales/guarded/challenge');
    await admin('post', 'sales/guarded/call-off');
    await admin('put', 'sales/raffle', saleInput({ mode: 'raffle', stock: 0 }));
    await claim('/api/sales/raffle');
    await skipTo(stack, 'sale:raffle', 'endsAt');
    await eventually(async () => 'seed' in (await buyer('get', '/api/sales/raffle/draw')));
    for (const path of ['entry', 'result']) await buyer('get', `/api/sales/raffle/${path}`);
  });

  it('matches the answers about audiences, entries and blocks', async () => {
    await admin('put', 'audiences/gold', { title: 'Gold' });
    await admin('post', 'audiences/gold/members', { userIds: ['buyer-2'] });
    const { codes } = await admin('post', 'audiences/gold/codes', { count: 1 });
    await buyer('post', '/api/codes', { code: codes[0] });
    for (const path of ['', '/gold', '/gold/members']) await admin('get', `audiences${path}`);
    for (const path of ['/members/buyer-2', '/codes', '']) await admin('delete', `audiences/gold${path}`);

    await admin('put', 'sales/queue', saleInput({ mode: 'queue', startsAt: inSeconds(600) }));
    await claim('/api/sales/queue');
    for (const path of ['entries', 'entries.csv']) await admin('get', `sales/queue/${path}`);
    await buyer('delete', '/api/sales/queue/entry');
    await admin('delete', 'sales/queue/entries/buyer-1');

    await admin('put', 'blocks/buyer-2', { reason: 'Resells' });
    for (const path of ['', '/buyer-2']) await admin('get', `blocks${path}`);
    await admin('delete', 'blocks/buyer-2');
  });

  it('matches the answers about envelopes and campaigns', async () => {
    const offer = { amountMinor: 500, currency: 'CNY', shares: 2 };
    const { id } = await buyer('post', '/api/envelopes', offer, { 'idempotency-key': 'key-1' });
    await admin('post', `envelopes/${id}/pay`, payment);
    await claim(`/api/envelopes/${id}`);
    for (const path of ['', `/${id}`, `/${id}/shares`, `/${id}/result`, `/${id}/standing`])
      await buyer('get', `/api/envelopes${path}`);
    await admin('post', `envelopes/${id}/cancel`);
    await admin('post', 'envelopes', { ...offer, senderId: 'sender-1' });
    for (const path of ['', `/${id}`, `/${id}/shares`]) await admin('get', `envelopes${path}`);

    await admin('put', 'campaigns/gala', { title: 'Gala', timeZone: 'UTC' });
    await admin('patch', 'campaigns/gala', { dailyLimit: 5 });
    await admin('put', 'envelopes/bomb', {
      ...offer,
      senderId: 'host',
      campaignId: 'gala',
      startsAt: inSeconds(600),
    });
    await buyer('get', '/api/campaigns');
    await buyer('post', '/api/campaigns/gala/enrolment');
    await skipTo(stack, 'envelope:bomb', 'visibleAt');
    await eventually(async () => (await buyer('get', '/api/campaigns/gala')).envelope !== null);
    for (const method of ['put', 'delete']) await admin(method, 'campaigns/gala/members/buyer-2');
    for (const path of ['', '/gala', '/gala/members']) await admin('get', `campaigns${path}`);
  });

  it('matches the answers about the brand, the slots and reminders', async () => {
    await admin('put', 'site', { name: 'Tea', accentColor: '#0a7d5a' });
    await admin('get', 'site');
    await admin('put', 'sales/soon', saleInput({ startsAt: inSeconds(1800), position: 1 }));
    for (const method of ['put', 'get', 'delete']) await buyer(method, '/api/sales/soon/reminder');
    for (const path of ['slots', 'sales/soon/calendar.ics']) await buyer('get', `/api/${path}`);
  });

  it('matches the remaining answers, and refusals', async () => {
    for (const path of ['me', 'changes', 'audit', 'statement', 'statement.csv']) await admin('get', path);
    for (const path of ['statement/totals', 'events/counts', 'sale-names?words=tea'])
      await admin('get', path);
    await admin('post', 'events/replay');
    await admin('post', `events/${(await admin('get', 'events')).items[0].id}/replay`);
    for (const path of ['/api/time', '/api/config', '/healthz', '/readyz', '/metrics']) {
      await callsAs(() => stack.admin)('get', path);
    }
    const stream = await fetch(`${stack.url}/api/stream`);
    await stream.body.cancel();
    documented('get', '/api/stream', {
      status: stream.status,
      headers: Object.fromEntries(stream.headers),
      body: '',
    });
    for (const path of ['/api/orders', '/api/sales/unknown', '/api/sales?state=x']) {
      expect(documented('get', path, await stack.client().get(path))).to.have.property('code');
    }
  });

  it('has no route that the cases above left out', () => {
    const all = Object.entries(document.paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method} ${path}`),
    );
    expect(all.filter((what) => !called.has(what))).to.deep.equal([]);
  });

  it('control: does not match an answer with a field too many or too few', async () => {
    const answer = await stack.admin.get('/api/admin/sales/tea');
    for (const body of [
      { ...answer.body, seed: '' },
      { ...answer.body, title: undefined },
    ]) {
      expect(() => documented('get', '/api/admin/sales/tea', { ...answer, body })).to.throw(/propert/);
    }
  });

  it('is shown at /docs with nothing from another host', async () => {
    const { body, headers } = await stack.client().get('/docs');
    const addresses = [...body.matchAll(/(?:src|href)="([^"]+)"/g)].map(([, address]) => address);
    expect(addresses.length).to.be.at.least(3);
    for (const address of addresses) {
      expect(address).to.match(/^\/docs\//);
      await bodyOf(stack.client().get(address));
    }
    expect(headers['content-security-policy']).to.include("default-src 'self'");
  });
});
