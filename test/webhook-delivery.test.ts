// How workers treat the shop's receiver. The events are stored directly; webhooks.test.ts has where they come from.
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { Webhook } from 'standardwebhooks';
import { newId } from '../core/ids.ts';
import { insertEvents } from '../db/events.ts';
import { migrate } from '../db/migrate.ts';
import { times } from './support/answers.ts';
import { eventually } from './support/eventually.ts';
import { useStack } from './support/suite.ts';

const newSecret = () => `whsec_${randomBytes(32).toString('base64')}`;
const bodyFor = (type) => JSON.stringify({ type, timestamp: new Date(), data: {} });

describe('the delivery of webhooks', () => {
  const stack = useStack({ workers: 0, webhooks: true });
  beforeEach(() => Object.assign(stack.receiver, { attempts: [], events: [], answer: () => 204 }));
  afterEach(async () => {
    await stack.stopWorkers();
    await stack.db('events').delete();
  });

  async function store(type, count = 1) {
    const now = Date.now();
    const row = {
      type,
      body: bodyFor(type),
      status: 'pending',
      attempts: 0,
      nextAttemptAt: now,
      lastError: null,
    };
    const rows = await times(count, () => ({ ...row, id: newId(now) }));
    await insertEvents(stack.db, rows);
    return rows[0].id;
  }
  const untilStored = (id, status) =>
    eventually(async () => (await stack.db('events').where({ id, status }).first()) ?? false, {
      withinMs: 20_000,
    });
  const deliver = async (type) => untilStored(await store(type), 'delivered');
  const attemptsOf = (wanted) => stack.receiver.attempts.filter(({ type }) => type === wanted);
  const answerTo = (wanted, answer) => {
    stack.receiver.answer = ({ type }, _request, response) => (type === wanted ? answer(response) : 204);
  };

  it('names its sender, and gives the login of the URL to the shop alone', async () => {
    const calls = [];
    stack.receiver.answer = (_event, { headers }) => (calls.push(headers) === 1 ? 401 : 204);
    const url = stack.env.SECKILL_WEBHOOK_URL.replace('//', '//shop:hunter2%40%E8%8C%B6:100%@');
    await stack.startWorker({ SECKILL_WEBHOOK_URL: url });
    const failed = await untilStored(await store('order.paid'), 'retrying');
    await untilStored(failed.id, 'delivered');
    const login = Buffer.from('shop:hunter2@茶:100%').toString('base64');
    expect(calls[1].authorization).to.equal(`Basic ${login}`);
    expect(calls[1]['user-agent']).to.match(/^Seckill\/\d+\.\d+\.\d+/);
    expect(JSON.stringify([stack.logs, failed]))
      .to.include('HTTP 401')
      .and.not.include('hunter2')
      .and.not.include(login);
  });

  it('signs with both secrets during a rotation', async () => {
    const next = newSecret();
    let headers;
    stack.receiver.answer = (_event, request) => ({ headers } = request) && 204;
    await stack.startWorker({
      SECKILL_WEBHOOK_SECRET: next,
      SECKILL_WEBHOOK_PREVIOUS_SECRET: stack.env.SECKILL_WEBHOOK_SECRET,
    });
    const { body } = await deliver('order.paid');
    new Webhook(next).verify(body, headers);
    expect(() => new Webhook(newSecret()).verify(body, headers)).to.throw();
  });

  it('waits for a slow answer, and no other worker sends the event meanwhile', async () => {
    answerTo('order.paid', () => sleep(10_000, 204));
    await times(2, () => stack.startWorker());
    expect(await deliver('order.paid')).to.include({ attempts: 1 });
    expect(stack.receiver.attempts).to.have.length(1);
  });

  it('comes back no sooner than Retry-After says, up to an hour', async () => {
    await stack.startWorker();
    const inTenMinutes = new Date(Date.now() + 600_000).toUTCString();
    for (const [header, seconds] of [
      ['120', 120],
      [inTenMinutes, 570],
      ['9'.repeat(400), 3600],
      ['soon', 1],
    ]) {
      answerTo('order.paid', (response) => response.setHeader('retry-after', header) && 500);
      const since = Date.now();
      const { next_attempt_at: at } = await untilStored(await store('order.paid'), 'retrying');
      expect(at).to.be.within(since + seconds * 1000, Date.now() + (seconds + 30) * 1250);
    }
  });

  it('spreads the retries of events that failed together', async () => {
    answerTo('order.paid', (response) => response.setHeader('retry-after', '3600') && 500);
    await store('order.paid', 50);
    await stack.startWorker();
    const dueAt = await eventually(async () => {
      const found = await stack.db('events').where('status', 'retrying').pluck('next_attempt_at');
      return found.length === 50 && found;
    });
    expect(Math.max(...dueAt) - Math.min(...dueAt)).to.be.above(300_000);
  });

  it('rests a type for which the shop is too busy, and no other', async () => {
    answerTo('order.created', (response) => response.setHeader('retry-after', '60') && 429);
    await stack.startWorker();
    await untilStored(await store('order.created'), 'retrying');
    await store('order.created');
    await deliver('order.paid');
    await deliver('order.paid');
    expect(attemptsOf('order.created')).to.have.length(1);
  });

  it('stops at 410, keeps every event, and goes on after a restart', async () => {
    answerTo('order.created', () => 410);
    await stack.startWorker();
    const refused = await untilStored(await store('order.created'), 'retrying');
    const later = await store('order.paid');
    await eventually(() => Date.now() > refused.next_attempt_at + 500);
    expect(stack.receiver.attempts).to.have.length(1);
    expect(stack.logs.filter(({ msg }) => msg.includes('410 Gone'))).to.have.length(1);

    stack.receiver.answer = () => 204;
    await stack.stopWorkers();
    await stack.startWorker();
    for (const id of [refused.id, later]) await untilStored(id, 'delivered');
  });

  it('sends order.paid past a backlog of a type that hangs', async () => {
    let ended = 0;
    answerTo('order.created', (response) => new Promise(() => response.on('close', () => ended++)));
    await store('order.created', 5000);
    await stack.startWorker();
    await eventually(() => attemptsOf('order.created').length === 64);
    await store('order.paid', 200);
    await eventually(() => stack.receiver.events.length === 200);
    expect([attemptsOf('order.created').length, ended]).to.eql([64, 0]);
  });

  it('sends what release 0.1.0 stores, which has no type', async () => {
    const row = { id: newId(Date.now()), body: bodyFor('order.paid'), status: 'pending', attempts: 0 };
    await stack.db('events').insert({ ...row, next_attempt_at: Date.now() });
    await stack.startWorker();
    await untilStored(row.id, 'delivered');
    expect((await stack.admin.get('/api/admin/events')).body.items[0].type).to.equal('order.paid');
  });

  it('has a migration that goes on after a kill, and lets writers past while a backup holds it up', async () => {
    const forget = () => stack.db('knex_migrations').where('name', '003-event-types').delete();
    await stack.db.raw('ALTER TABLE events DROP INDEX by_type, DROP INDEX by_order');
    await forget();
    const { migrating } = await stack.db.transaction(async (backup) => {
      await backup('events').count();
      const started = migrate(stack.env.MYSQL_URL);
      const waiting = stack
        .db('information_schema.processlist')
        .where('db', stack.namespace)
        .where('state', 'like', '%metadata lock');
      await eventually(async () => (await waiting.clone()).length > 0);
      await store('order.paid');
      return { migrating: started };
    });
    expect(await migrating).to.eql(['003-event-types']);
    await forget();
    expect(await migrate(stack.env.MYSQL_URL)).to.eql(['003-event-types']);
    await stack.startWorker();
    await eventually(() => stack.receiver.events.length === 1);
  });
});
