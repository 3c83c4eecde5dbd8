// Faults at one exact step, which a crowd would hit only by luck.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { newId } from '../../core/ids.ts';
import { CLAIMS_PER_STEP } from '../../engine/lines/line.ts';
import { parkedQueueOf, queueOf } from '../../engine/queue/link.ts';
import { encodeMessage } from '../../engine/queue/messages.ts';
import { rank } from '../support/draw.ts';
import { untilDrawn } from '../support/entrants.ts';
import { eventually } from '../support/eventually.ts';
import { settleCrowd, skipTo } from '../support/ledger.ts';
import { inSeconds } from '../support/stack.ts';
import { useRig } from './exact.ts';
import { freeze, kill, raiseMemoryAlarm } from './faults.ts';
import { isOrder, openLedger } from './ledger.ts';

/** AMQP's class and method numbers of Basic.Ack. */
const ACK = Buffer.from([0, 60, 0, 80]);

describe('a fault at one exact step', () => {
  const scene = useRig();
  const { admin, rows, openSale, ticketOf, expectOrder } = scene;
  let rig;
  before(() => (rig = scene.rig));
  const isPending = (userId) => rig.redis('HEXISTS', `${rig.namespace}:{sale:${scene.sale}}:pending`, userId);
  const logged = (part, text) => part.lines.some((line) => line.includes(text));

  it('makes an order of a ticket whose server died between gate and queue', async () => {
    const link = rig.links.server.rabbitmq;
    const swallowed = [];
    link.silence();
    link.tap = (bytes) => swallowed.push(bytes);
    const ticketId = await ticketOf('buyer-1');
    await kill([rig.servers[0]]);
    expect(Buffer.concat(swallowed).includes(ticketId)).to.equal(true);
    link.cut();
    await expectOrder('buyer-1', ticketId);
  });

  it('shows the order whose worker died between commit and sync', async () => {
    rig.links.worker.redis.silence();
    const ticketId = await ticketOf('buyer-1');
    await eventually(async () => (await rows()).length === 1);
    await kill(rig.workers);
    expect(await isPending('buyer-1')).to.equal(1);
    await rig.mend();
    await expectOrder('buyer-1', ticketId);
    expect((await admin().get(`/api/admin/sales/${scene.sale}`)).body).to.include({
      queued: 0,
      remaining: 9,
    });
  });

  it('changes nothing when a message comes again, its link cut between commit and ack', async () => {
    const link = rig.links.worker.rabbitmq;
    const traffic = [];
    let ledgerAtCut: Promise<unknown> | undefined;
    link.tap = (bytes, direction) => {
      traffic.push({ bytes, direction, afterCut: Boolean(ledgerAtCut) });
      if (ledgerAtCut || direction !== 'up' || !bytes.includes(ACK)) return;
      link.cut();
      ledgerAtCut = scene.ledger.read([`sale:${scene.sale}`]).finally(() => link.heal());
    };
    const ticketId = await ticketOf('buyer-1');
    const seenAgain = (direction, what) =>
      traffic.some((seen) => seen.afterCut && seen.direction === direction && seen.bytes.includes(what));
    await eventually(() => seenAgain('down', ticketId) && seenAgain('up', ACK));

    expect(await scene.ledger.read([`sale:${scene.sale}`])).to.eql(await ledgerAtCut);
    await expectOrder('buyer-1', ticketId);
    expect(await scene.ledger.query('SELECT id FROM events WHERE INSTR(body, ?)', ticketId)).to.have.length(
      1,
    );
  });

  it('runs the whole transaction again after a deadlock', async () => {
    await openSale({ groupId: 'shoe' });
    let deadlocks = 0;
    rig.links.worker.mysql.tap = (bytes) => (deadlocks += Number(bytes.includes('Deadlock found')));
    // MySQL undoes the lighter of two transactions, so this one is made heavy. It locks in the wrong order.
    await scene.ledger.query('START TRANSACTION');
    const ballast = Array.from({ length: 100 }, (_, index) => ['ballast', `user-${index}`]);
    await scene.ledger.query('INSERT INTO members VALUES ?', ballast);
    await scene.ledger.query('SELECT id FROM drop_groups FOR UPDATE');
    const ticketId = await ticketOf('buyer-1');
    await eventually(async () =>
      (await scene.ledger.query('SHOW FULL PROCESSLIST')).some(({ Info }) =>
        /drop_groups.*for update/is.test(Info),
      ),
    );
    await scene.ledger.query('SELECT id FROM drops WHERE id = ? FOR UPDATE', `sale:${scene.sale}`);
    await scene.ledger.query('ROLLBACK');

    await expectOrder('buyer-1', ticketId);
    expect(deadlocks).to.equal(1);
    expect(rig.workers.filter((worker) => logged(worker, 'settle-tickets'))).to.eql([]);
  });

  it('takes the lock from a worker that froze inside its transaction, and stays right when it thaws', async () => {
    const [frozen, other] = rig.workers;
    await kill([other]);
    const isInside = new Promise((resolve) => {
      rig.links.worker.mysql.tap = (bytes) =>
        /insert into .?claims/i.test(bytes) && resolve(freeze([frozen]));
    });
    const ticketId = await ticketOf('buyer-1');
    await isInside;
    rig.links.worker.mysql.tap = () => {};
    const lock = await scene.ledger.query(
      'SELECT id FROM drops WHERE id = ? FOR UPDATE SKIP LOCKED',
      `sale:${scene.sale}`,
    );
    expect(lock).to.eql([]);

    await other.start();
    await expectOrder('buyer-1', ticketId);
    frozen.signal('SIGCONT');
    await kill([other]);
    await expectOrder('buyer-2', await ticketOf('buyer-2'));
    expect(await rows()).to.have.length(2);
  });

  it('keeps the order of a shuffle that loses its worker and its gate halfway', async () => {
    const entrants = 2 * CLAIMS_PER_STEP + 100;
    await openSale({ mode: 'queue', startsAt: inSeconds(600) });
    const dropId = `sale:${scene.sale}`;
    const tickets = await settleCrowd(rig, dropId, entrants);

    const [doomed, other] = rig.workers;
    await kill([other]);
    let reads = 0;
    const isHalfway = new Promise((resolve) => {
      // Entries are read by id: the first step's, then the second's ahead of time, then the third's during the second.
      rig.links.worker.mysql.tap = (bytes) =>
        /from claims force index \(primary\)/i.test(bytes) && ++reads === 3 && resolve(freeze([doomed]));
    });
    await skipTo(rig, dropId, 'startsAt');
    await isHalfway;
    await kill([doomed]);
    const ranked = (await rows()).filter(({ position }) => position > 0);
    expect(ranked.length, 'ranked when the worker died').to.be.within(1, entrants - 1);
    await rig.redis('FLUSHALL');
    await rig.mend();

    const { seed, entries } = await untilDrawn({ client: () => scene.buyer('reader') }, { id: scene.sale });
    expect(entries).to.eql(
      rank(
        seed,
        tickets.map(({ id }) => id),
      ),
    );
    const orders = (await rows()).filter(isOrder);
    expect(orders.map(({ id }) => id)).to.have.members(entries.slice(0, 10));
    await eventually(async () =>
      expect((await scene.buyer('late').buy(scene.sale)).body).to.include({ number: entrants + 1 }),
    );
  });

  it('answers 202 during a memory alarm, and makes the orders when it clears', async () => {
    let blocked = 0;
    const clear = await raiseMemoryAlarm(rig, () => blocked++);
    const first = await ticketOf('buyer-1');
    await eventually(() => blocked > 0);
    const second = await ticketOf('buyer-2');
    expect(await rows()).to.eql([]);
    await clear();
    await expectOrder('buyer-1', first);
    await expectOrder('buyer-2', second);
  });

  it('parks only the unreadable message, and discards nothing while MySQL is down for 10 s', async () => {
    await kill([rig.services.mysql]);
    const outage = sleep(10_000);
    // No gate knows this ticket, so nothing would send it again if its message were dropped.
    const stray = {
      id: newId(Date.now()),
      dropId: 'sale:unknown',
      userId: 'buyer-0',
      quantity: 1,
      name: null,
    };
    await rig.withChannel(async (channel) => {
      for (const content of [Buffer.from('[{"broken'), encodeMessage([stray])])
        channel.sendToQueue(queueOf(rig.namespace), content);
      await channel.waitForConfirms();
    });
    const tickets = new Map();
    for (let count = 1; count <= 10; count++) tickets.set(`buyer-${count}`, await ticketOf(`buyer-${count}`));
    await outage;
    await rig.services.mysql.start();
    scene.ledger = await openLedger(rig.env.MYSQL_URL);

    for (const [userId, ticketId] of tickets) await expectOrder(userId, ticketId);
    await eventually(async () =>
      expect(await scene.ledger.query('SELECT reason FROM claims WHERE id = ?', stray.id)).to.eql([
        { reason: 'not_found' },
      ]),
    );
    const parked = await rig.withChannel((channel) => channel.checkQueue(parkedQueueOf(rig.namespace)));
    expect(parked.messageCount).to.equal(1);
  });

  it('names an evicting policy at start-up', async () => {
    const starting = [rig.servers[0], rig.workers[0]];
    await kill(starting);
    await rig.redis('CONFIG', 'SET', 'maxmemory-policy', 'allkeys-lru');
    await rig.mend();
    await eventually(() => starting.every((part) => logged(part, 'maxmemory-policy allkeys-lru')));
  });
});
