import { createHmac } from 'node:crypto';
import { connect } from 'amqplib';
import { expect } from 'chai';
import fc from 'fast-check';
import { parkedQueueOf, queueOf } from '../engine/queue/link.ts';
import { decodeMessage, encodeMessage } from '../engine/queue/messages.ts';
import { bodyOf, expectRefusal, orderOf, times, untilShown } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { ticketFor } from './support/ledger.ts';
import { inSeconds, saleInput } from './support/stack.ts';
import { useStack } from './support/suite.ts';

const seed = Number(process.env.TEST_SEED ?? 1);
const forAll = (numRuns, ...rest) =>
  fc.assert(fc.asyncProperty(...rest), { seed, numRuns, endOnFailure: true });

const anyText = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.constantFrom(
    '',
    '\0',
    '\uD800',
    "'",
    '\\',
    '?',
    ':now',
    '__proto__',
    '%',
    'null',
    '\u0001'.repeat(200),
    'x'.repeat(5000),
  ),
);
const anyTime = fc.constantFrom(
  '0000-01-01T00:00:00+23:59',
  '1969-12-31T23:59:59Z',
  '9999-01-01T00:00:00Z',
  '9999-12-31T23:59:59-23:59',
  '2027-02-30T00:00:00Z',
);
const anyValue = fc.oneof(
  anyText,
  anyTime,
  fc.constantFrom(0, -1, 1, 0.5, 2 ** 31, 1e9, 1e12, 2 ** 53, null, true),
  fc.jsonValue({ maxDepth: 2 }),
);
/** A good object with one field spoiled, or something else altogether. */
const spoiled = (good) =>
  fc.oneof(
    {
      weight: 9,
      arbitrary: fc
        .tuple(fc.constantFrom(...Object.keys(good)), anyValue)
        .map(([name, value]) => ({ ...good, [name]: value })),
    },
    { weight: 1, arbitrary: anyValue },
  );
const inAddress = fc.oneof(
  anyText.map((text) => encodeURIComponent(text.toWellFormed())).filter((text) => !/^\.*$/.test(text)),
  fc.constantFrom('%', '%ff', '%00', '%ED%A0%80', 'a%2Fb'),
);

describe(`malformed input (seed ${seed})`, () => {
  const stack = useStack({ env: { SECKILL_TRUST_PROXY: '1' } });
  let sale;
  before(async () => {
    sale = await stack.createSale();
  });

  const expectAnswered = ({ status, body }) => expect(status, JSON.stringify(body)).to.be.below(500);
  const expectRefused = ({ status, body }) => {
    expect(status, JSON.stringify(body)).to.be.within(400, 499);
    expect(body).to.include({ status }).and.have.property('code');
  };
  const expectNoneSold = () => untilShown(stack.admin, `/api/admin/sales/${sale.id}`, { sold: 0, queued: 0 });

  it('in a token that is not signed is refused', async () => {
    const { token } = stack.buyer('buyer-1');
    let addresses = 0;
    const cut = fc.tuple(fc.nat(token.length - 3), fc.stringMatching(/^[!-~]{0,4}$/));
    const garbled = cut
      .map(([at, text]) => token.slice(0, at) + text + token.slice(at + 1))
      .filter((other) => other !== token);
    await forAll(100, fc.oneof(garbled, fc.stringMatching(/^[!-~]{1,80}$/)), async (bad) => {
      // Each from an address of its own, since one that keeps failing is slowed down.
      const from = { 'x-forwarded-for': `192.0.2.${++addresses}` };
      expectRefused(await stack.client(bad).post(`/api/sales/${sale.id}/path`, undefined, from));
      expectRefused(await stack.client(`sk_${bad}`).get('/api/admin/sales', from));
    });
    await expectNoneSold();
  });

  it('in a signed token is refused, or ends in an order for that very user', async () => {
    const { id } = await stack.createSale({ stock: 1000 });
    const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
    const claims = spoiled({ sub: 'buyer-1', name: 'Buyer', exp: 9e9, nbf: 0 });
    let users = 0;
    await forAll(
      100,
      fc.oneof(fc.constant({ alg: 'HS256' }), spoiled({ alg: 'HS256', kid: '', crit: undefined })),
      claims,
      async (header, given) => {
        const payload = given?.sub === 'buyer-1' ? { ...given, sub: `buyer-${users++}` } : given;
        const signed = `${part(header)}.${part(payload)}`;
        const signature = createHmac('sha256', stack.env.SECKILL_JWT_SECRET)
          .update(signed)
          .digest('base64url');
        const answer = await stack.client(`${signed}.${signature}`).buy(id);
        if (answer.status === 200) expect(answer.body.order.userId).to.equal(payload.sub);
        else expectRefused(answer);
      },
    );
  });

  it('in a path takes no stock', async () => {
    await forAll(100, fc.oneof(inAddress, fc.stringMatching(/^[\w-]{43}$/)), async (code) => {
      expectRefused(await stack.buyer('buyer-1').post(`/api/sales/${sale.id}/buy/${code}`));
    });
    await expectNoneSold();
  });

  it("in any route's parameters is answered", async () => {
    const { paths } = await bodyOf(stack.client().get('/openapi.json'));
    const calls = Object.entries(paths)
      .filter(([path]) => path !== '/api/stream')
      .flatMap(([path, methods]) =>
        Object.entries(methods).flatMap(([method, { parameters = [] }]) =>
          parameters.filter((one) => one.in !== 'header').map((one) => ({ path, method, ...one })),
        ),
      );
    await forAll(
      300,
      fc.constantFrom(...calls),
      fc.oneof(inAddress, anyTime.map(encodeURIComponent)),
      async (call, value) => {
        const path = call.path.replace(/{(\w+)}/g, (_, name) => (name === call.name ? value : sale.id));
        const client = path.startsWith('/api/admin') ? stack.admin : stack.buyer('buyer-1');
        expectAnswered(
          await client.call(
            call.method.toUpperCase(),
            call.in === 'query' ? `${path}?${call.name}=${value}` : path,
          ),
        );
      },
    );
  });

  it("in an operator's body is refused, or stored so that it can be saved again", async () => {
    const offer = {
      senderId: 'sender-1',
      senderName: 'Host',
      amountMinor: 1e12,
      currency: 'CNY',
      shares: 2,
      greeting: '',
    };
    const goods = {
      sales: saleInput({
        description: '',
        sku: 'A',
        visibleAt: null,
        maxPerBuyer: 1,
        payWithinSeconds: 1,
        groupId: null,
      }),
      envelopes: { ...offer, startsAt: inSeconds(0), endsAt: undefined, campaignId: null },
      campaigns: { title: 'Gala', timeZone: 'UTC', budgetMinor: 1, dailyLimit: 1, noticeSeconds: 1 },
    };
    let count = 0;
    for (const [kind, good] of Object.entries(goods)) {
      await forAll(80, spoiled(good), async (body) => {
        const path = `/api/admin/${kind}/spoiled-${count++}`;
        const answer = await stack.admin.put(path, JSON.stringify(body));
        if (answer.status >= 400) return expectRefused(answer);
        const shown = Object.fromEntries(Object.keys(good).map((name) => [name, answer.body[name]]));
        await bodyOf(stack.admin.put(path, shown));
      });
    }
    for (const path of ['sales?state=open', 'admin/campaigns', 'admin/envelopes'])
      await bodyOf(stack.admin.get(`/api/${path}`));
  });

  it("in a buyer's body is refused by its cause", async () => {
    const buyer = stack.buyer('buyer-1');
    const { path } = await bodyOf(buyer.post(`/api/sales/${sale.id}/path`));
    await forAll(50, fc.uint8Array({ minLength: 4 }), async (bytes) =>
      expectRefusal(await buyer.post(path, bytes), 'invalid'),
    );
    expectRefusal(
      await buyer.post(path, `{"quantity":${'['.repeat(30_000)}${']'.repeat(30_000)}}`),
      'invalid',
    );
    expectRefusal(await buyer.post(path, '{"__proto__":{"quantity":2}}'), 'invalid');
    expectRefusal(await buyer.post(path, '{}', { 'content-encoding': 'gzip' }), 'invalid');
    for (const body of ['null', '2', '{']) expectRefusal(await buyer.post(path, body), 'invalid', /JSON/);
    expectRefusal(await buyer.post(path, { padding: 'x'.repeat(70_000) }), 'too_large');
    await expectNoneSold();
  });

  it("in a body's charset is refused only where the text would have to be guessed", async () => {
    const put = (charset, title, encoding) =>
      stack.admin.put(
        '/api/admin/sales/labelled',
        Buffer.from(JSON.stringify(saleInput({ title })), encoding),
        {
          'content-type': `application/json; charset=${charset}`,
        },
      );
    const good = [
      ...['utf8', 'UTF8', '"utf-8"'].map((charset) => [charset, '茶壶 🫖', 'utf8']),
      ...['us-ascii', 'ISO-8859-1', 'gbk'].map((charset) => [charset, 'Teapot', 'utf8']),
      ['utf-16', '茶壶 🫖', 'utf16le'],
    ];
    for (const sent of good) expect((await bodyOf(put(...sent))).title).to.equal(sent[1]);
    const doubtful = [
      ['utf-8', 'Théière', 'latin1'],
      ['ISO-8859-1', '茶壶', 'utf8'],
      ['martian', 'Teapot', 'utf8'],
    ];
    for (const sent of doubtful) expectRefusal(await put(...sent), 'invalid', /UTF-8/);
  });

  it('in the queue is parked if it is unreadable, and holds up no good ticket', async () => {
    const { id } = await stack.createSale({ stock: 1000 });
    const fields = fc.tuple(fc.nat(4), anyValue);
    const spoiledTickets = fc.sample(fields, { seed, numRuns: 100 }).map(([at, value], index) => {
      const [ticket] = JSON.parse(encodeMessage([ticketFor(`sale:${id}`, `spoiled-${index}`)]));
      return Buffer.from(JSON.stringify([ticket.with(at, value)]));
    });
    const noise = fc
      .sample(fc.oneof(fc.uint8Array(), fc.json()), { seed, numRuns: 30 })
      .map((bytes) => Buffer.from(bytes));
    const stray = encodeMessage([ticketFor('sale:not-yet', 'buyer-1')]);
    const good = await times(10, (index) => encodeMessage([ticketFor(`sale:${sale.id}`, `buyer-${index}`)]));
    const messages = [...noise, ...spoiledTickets, stray, ...good, ...good];

    const broker = await connect(stack.env.AMQP_URL);
    try {
      const channel = await broker.createConfirmChannel();
      for (const message of messages) channel.sendToQueue(queueOf(stack.namespace), message);
      await channel.waitForConfirms();
      await untilShown(stack.admin, `/api/admin/sales/${sale.id}`, { sold: 10 });
      const unreadable = messages.filter((message) => !decodeMessage(message)).length;
      expect(unreadable).to.be.within(50, 129);
      await eventually(
        async () => (await channel.checkQueue(parkedQueueOf(stack.namespace))).messageCount === unreadable,
      );
    } finally {
      await broker.close();
    }
    // The audit that follows must not take the stray ticket for one of this sale's.
    await orderOf(stack.buyer('buyer-2'), (await stack.createSale({ id: 'not-yet' })).id);
  });
});
