import { expect } from 'chai';
import { connect } from 'amqplib';
import { queueOf } from '../engine/queue/link.ts';
import { createKey, revokeKey } from '../engine/operators/keys.ts';
import { openEngine } from '../engine/engine.ts';
import { createLog } from '../engine/log.ts';
import { engineSettings } from '../core/settings.ts';
import { eventually } from './support/eventually.ts';
import { expectNoCounterFell, scrape } from './support/metrics.ts';
import { startReceiver } from './support/receiver.ts';
import { startTemporaryServices } from './support/services.ts';
import { inSeconds, startStack } from './support/stack.ts';

describe('Metrics', () => {
  let stack;
  let engine;

  async function start(options) {
    stack = await startStack(options);
    engine = await openEngine(engineSettings(stack.env), createLog('test', { write() {} }));
  }
  const keyOf = async (role) => stack.client(await createKey(engine, 'test', `${role}-1`, role));
  const shows = (check, client = stack.admin) => eventually(async () => void check(await scrape(client)));

  afterEach(() => Promise.all([stack.stop(), engine.close()]));

  it('needs a key that may read the system, and is in the OpenAPI file', async () => {
    await start();
    const statusFor = async (client) => (await client.get('/metrics')).status;
    expect(await statusFor(stack.client())).to.equal(401);
    expect(await statusFor(stack.buyer('buyer-1'))).to.equal(401);
    expect(await statusFor(await keyOf('shop'))).to.equal(403);

    const viewer = await keyOf('viewer');
    const { headers } = await viewer.get('/metrics');
    expect(headers).to.include({
      'content-type': 'text/plain; version=0.0.4; charset=utf-8',
      'cache-control': 'no-store',
    });
    await revokeKey(engine, 'test', 'viewer-1');
    expect(await statusFor(viewer)).to.equal(401);
    expect((await stack.client().get('/openapi.json')).body.paths).to.have.property('/metrics');
  });

  it('counts every server, whichever answers, and no counter ever falls', async () => {
    await start({ servers: 2 });
    const { id } = await stack.createSale({ stock: 20 });
    const adminAt = (server) => stack.client(stack.env.SECKILL_ADMIN_TOKEN, { server });
    const scrapes = [];
    for (let index = 0; index < 25; index++) {
      await stack.buyer(`buyer-${index}`, { server: index }).buy(id);
      scrapes.push(await scrape(adminAt(index)), await scrape(adminAt(index + 1)));
    }
    expectNoCounterFell(scrapes);

    const route = 'POST /api/sales/:id/path';
    const counted = (metrics) => {
      expect(metrics.sum('answers_total', { outcome: 'sold_out' })).to.equal(5);
      expect(metrics.sum('answer_seconds_count', { route })).to.equal(25);
      expect(metrics.sum('answer_seconds_bucket', { route, le: '+Inf' })).to.equal(25);
      expect(metrics.sum('answer_seconds_sum', { route })).to.be.within(0.001, 25);
    };
    await shows(counted, adminAt(0));
    await shows(counted, adminAt(1));

    await stack.servers.pop().stop();
    const after = await scrape(stack.admin);
    counted(after);
    expect(after.sum('processes', { role: 'server' })).to.equal(1);
  });

  it('names routes by their pattern, so no path, id or made-up address becomes a label', async () => {
    await start();
    const { id } = await stack.createSale();
    await stack.buyer('buyer-1').buy(id);
    await stack.client().get('/api/sales/made-up');
    await stack.client().get('/made-up');
    const { body } = await stack.admin.get('/metrics');
    expect(body)
      .to.include('/api/sales/:id/buy/:code')
      .and.not.match(new RegExp(`${id}|made-up|buyer-1`));
  });

  it('tells of missing workers, the backlog and overdue deadlines, until a worker is back', async () => {
    await start();
    const { id } = await stack.createSale({ payWithinSeconds: 2 });
    await stack.buyer('buyer-0').buy(id);
    expect((await scrape(stack.admin)).sum('processes', { role: 'worker' })).to.equal(1);

    await stack.stopWorkers();
    await stack.createEnvelope({ endsAt: inSeconds(2) });
    for (const buyer of ['buyer-1', 'buyer-2']) await stack.buyer(buyer).buy(id, undefined, { wait: 0 });
    await shows((metrics) => {
      expect(metrics.sum('processes', { role: 'worker' })).to.equal(0);
      expect(metrics.sum('queued_tickets')).to.equal(2);
      expect(metrics.sum('queue_messages', { queue: 'tickets' })).to.equal(2);
      expect(metrics.sum('overdue_seconds', { deadline: 'payment' })).to.be.within(0.1, 30);
      expect(metrics.sum('overdue_seconds', { deadline: 'drop' })).to.be.within(0.1, 30);
    });

    await stack.startWorker();
    await shows((metrics) => {
      expect(metrics.sum('processes', { role: 'worker' })).to.equal(1);
      for (const name of ['queued_tickets', 'queue_messages', 'overdue_seconds'])
        expect(metrics.sum(name), name).to.equal(0);
    });
  });

  it('tells of parked messages and open streams', async () => {
    await start();
    const stream = await fetch(`${stack.url}/api/stream`);
    const broker = await connect(stack.env.AMQP_URL);
    const channel = await broker.createConfirmChannel();
    channel.sendToQueue(queueOf(stack.namespace), Buffer.from('not a ticket'));
    await channel.waitForConfirms().finally(() => broker.close());
    await shows((metrics) => {
      expect(metrics.sum('queue_messages', { queue: 'parked' })).to.equal(1);
      expect(metrics.sum('streams')).to.equal(1);
    });
    await stream.body.cancel();
    await shows((metrics) => expect(metrics.sum('streams')).to.equal(0));
  });

  it('tells of events that the shop has not taken', async () => {
    const receiver = await startReceiver();
    receiver.answer = async () => 500;
    await start({ env: receiver.env });
    await stack.buyer('buyer-1').buy((await stack.createSale()).id);
    await shows((metrics) => {
      expect(metrics.sum('undelivered_events', { status: 'retrying' })).to.equal(1);
      expect(metrics.sum('oldest_event_seconds')).to.be.within(0.1, 30);
    });

    receiver.answer = async () => 204;
    await shows((metrics) => {
      expect(metrics.sum('undelivered_events')).to.equal(0);
      expect(metrics.sum('oldest_event_seconds')).to.equal(0);
    });
    await receiver.stop();
  });

  describe('while a service is down', function () {
    this.timeout(180_000);
    let services;
    before(async () => (services = await startTemporaryServices()));
    after(() => services.stop());

    const untold = { redis: 'processes', mysql: 'overdue_seconds', rabbitmq: 'queue_messages' };
    for (const [service, figure] of Object.entries(untold)) {
      it(`names ${service}, and leaves out what only it could tell`, async () => {
        await start({ env: services.urls });
        const viewer = await keyOf('viewer');
        const { id } = await stack.createSale();
        await shows((metrics) => expect(metrics.sum('service_up')).to.equal(3), viewer);
        const scrapes = [await scrape(viewer)];

        services[service].signal('SIGSTOP');
        try {
          const { status } = await stack.buyer('buyer-1').buy(id, undefined, { wait: 0 });
          const metrics = await scrape(viewer);
          scrapes.push(metrics);
          expect(metrics.sum('service_up', { service })).to.equal(0);
          expect(metrics.sum('service_up')).to.equal(2);
          expect(metrics.sum(figure)).to.equal(undefined);
          expect(status).to.equal(service === 'redis' ? 503 : 202);
          await shows((later) => {
            if (service === 'redis')
              expect(later.sum('answers_total', { outcome: 'unavailable' })).to.equal(1);
            else expect(later.sum('queued_tickets')).to.equal(1);
          }, viewer);
          if (service === 'mysql') expect((await viewer.get('/api/admin/me')).status).to.equal(503);
        } finally {
          services[service].signal('SIGCONT');
        }
        await shows((metrics) => expect(metrics.sum('service_up')).to.equal(3), viewer);
        expectNoCounterFell([...scrapes, await scrape(viewer)]);
      });
    }
  });
});
