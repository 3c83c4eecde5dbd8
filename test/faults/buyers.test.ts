// Faults that leave the books right and could still wrong a buyer.
import { cpSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { bodyOf, expectRefusal, orderOf, times, untilShown } from '../support/answers.ts';
import { eventually } from '../support/eventually.ts';
import { inSeconds } from '../support/stack.ts';
import { useRig } from './exact.ts';
import { freeze, kill } from './faults.ts';
import { openLedger } from './ledger.ts';
import { Process } from './process.ts';

describe('a fault that could wrong a buyer', () => {
  const scene = useRig();
  const { admin, buyer, rows, openSale, ticketOf, expectOrder } = scene;
  const pay = ({ id }, client = admin()) =>
    client.post(`/api/admin/orders/${id}/pay`, { reference: `pay-${id}`, amountMinor: 1990 });
  const resultPath = () => `/api/sales/${scene.sale}/result`;

  const extras = [];
  /** One more process, on direct links. */
  async function startExtra(role, env) {
    extras.push(new Process(role, { ...scene.rig.env, ...env }, scene.rig.services.folder));
    await extras.at(-1).start();
  }
  afterEach(() => Promise.all(extras.splice(0).map((extra) => extra.kill())));

  /** Buyer 1 has two seconds to pay for the only unit, and buyer 2 waits for it. */
  async function contestedOrder() {
    await openSale({ stock: 1, waitlist: true, payWithinSeconds: 2 });
    const order = await orderOf(buyer('buyer-1'), scene.sale);
    await bodyOf(buyer('buyer-2').post(`/api/sales/${scene.sale}/waitlist`));
    return order;
  }

  const outages = {
    MySQL: ({ services }) => [services.mysql],
    'every server': ({ servers }) => servers,
  };
  for (const [name, partsOf] of Object.entries(outages)) {
    it(`waits for the shop's retry of an order that fell due while ${name} was down`, async () => {
      const order = await contestedOrder();
      await kill(partsOf(scene.rig));
      await sleep(Date.parse(order.payBy) + 1000 - Date.now());
      await scene.rig.mend();
      await sleep(2500);
      expect(await bodyOf(pay(order))).to.include({ status: 'paid' });
    });
  }

  it('still gives such an order away if no retry comes', async () => {
    await contestedOrder();
    await kill(scene.rig.servers);
    await sleep(2500);
    await scene.rig.mend();
    await untilShown(buyer('buyer-2'), resultPath(), { status: 'ordered' });
  });

  for (const seconds of [20, -20]) {
    it(`keeps to one deadline when the workers' and a server's clocks are ${seconds} s off`, async () => {
      const shift = `const now=Date.now;Date.now=()=>now()+${seconds * 1000}`;
      const skewed = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(shift)}` };
      await kill([...scene.rig.workers, scene.rig.servers[1]]);
      await startExtra('worker', skewed);
      await startExtra('server', { ...skewed, PORT: new URL(scene.rig.serverUrls[1]).port });
      const { now } = await bodyOf(admin(1).get('/api/time'));
      expect(new Date(now) - Date.now(), 'the clock is off').to.be.closeTo(seconds * 1000, 2000);

      const order = await contestedOrder();
      expect(Date.parse(order.payBy) - Date.now()).to.be.within(0, 2000);
      await sleep(700);
      const paid = await bodyOf(pay(order, admin(1)));
      expect(Date.parse(paid.paidAt)).to.be.closeTo(Date.now(), 1000);
      await contestedOrder();
      await eventually(async () => (await rows()).some(({ status }) => status === 'expired'));
    });
  }

  it('refuses to cut the stock under queued buyers while the server cannot see the queue', async () => {
    await kill(scene.rig.workers);
    const tickets = await times(5, (index) => ticketOf(`buyer-${index}`));
    scene.rig.links.server.redis.cut();
    expectRefusal(await admin().patch(`/api/admin/sales/${scene.sale}`, { stock: 1 }), 'unavailable');
    await scene.rig.mend();
    for (const [index, ticketId] of tickets.entries()) await expectOrder(`buyer-${index}`, ticketId);
  });

  const absences = {
    'is cut off from MySQL': ({ links }) => links.worker.mysql.cut(),
    'is frozen': ({ workers }) => freeze(workers.filter(({ pid }) => pid)),
  };
  for (const [name, strike] of Object.entries(absences)) {
    it(`draws no raffle without the entries of a worker that ${name}, though the gate has forgotten them`, async () => {
      const { rig } = scene;
      await kill([rig.workers[1]]);
      await startExtra('worker');
      await openSale({ mode: 'raffle', stock: 20, endsAt: inSeconds(1.5) });
      await strike(rig);
      const tickets = [];
      for (let index = 0; index < 6; index++) tickets.push(await ticketOf(`buyer-${index}`));
      await eventually(async () => (await rows()).length > 0);
      expect((await rows()).length, 'some are in the hands of that worker').to.be.below(6);
      await rig.redis('DEL', ...(await rig.redis('KEYS', `${rig.namespace}:{sale:${scene.sale}}:*`)));

      await eventually(
        async () => (await rows()).filter(({ status }) => status === 'confirmed').length === 6,
        { withinMs: 30_000 },
      );
      for (const [index, ticketId] of tickets.entries()) await expectOrder(`buyer-${index}`, ticketId);
    });
  }

  it('does not tell a winner `none` from an old Redis while MySQL is away too', async () => {
    const { rig } = scene;
    const result = () => buyer('buyer-1').get(resultPath());
    await eventually(async () => expect(await bodyOf(result())).to.deep.equal({ status: 'none' }));
    const data = join(rig.services.folder, 'redis');
    await eventually(async () => /aof_buffer_length:0/.test(await rig.redis('INFO', 'persistence')));
    cpSync(join(data, 'appendonlydir'), join(data, 'old'), { recursive: true });
    const order = await orderOf(buyer('buyer-1'), scene.sale);
    await kill([rig.services.mysql, rig.services.redis]);
    rmSync(join(data, 'appendonlydir'), { recursive: true });
    renameSync(join(data, 'old'), join(data, 'appendonlydir'));
    await rig.services.redis.start();
    await eventually(async () => (await admin().get('/readyz')).body.redis);
    expect(await rig.redis('HLEN', `${rig.namespace}:{sale:${scene.sale}}:holders`), 'it is old').to.equal(1);
    expectRefusal(await result(), 'unavailable');
    await rig.mend();
    scene.ledger = await openLedger(rig.env.MYSQL_URL);
    await expectOrder('buyer-1', order.id);
  });

  it('loses no event when the worker with the webhook starts while MySQL is away', async () => {
    const { rig } = scene;
    await kill([...rig.servers, ...rig.workers]);
    await scene.ledger.query('UPDATE shop SET sends_events = NULL');
    rig.links.worker.mysql.cut();
    await rig.workers[0].start();
    const bare = { SECKILL_WEBHOOK_URL: '', SECKILL_WEBHOOK_SECRET: '' };
    await startExtra('server', { ...bare, PORT: new URL(rig.serverUrls[0]).port });
    await openSale({ payWithinSeconds: 600 });
    rig.links.worker.mysql.heal();

    const order = await orderOf(buyer('buyer-1'), scene.sale);
    await bodyOf(pay(order));
    await bodyOf(admin().post(`/api/admin/orders/${order.id}/cancel`));
    const heard = () =>
      rig.receiver.events.filter(({ data }) => data.saleId === scene.sale).map(({ type }) => type);
    await eventually(() =>
      expect(heard()).to.have.members([
        'order.created',
        'order.paid',
        'order.cancelled',
        'payment.refund_due',
      ]),
    );
  });

  it('sells nothing twice when MySQL comes back from a snapshot of its disk', async () => {
    const { rig } = scene;
    const data = join(rig.services.folder, 'mysql/data');
    await openSale({ stock: 5, payWithinSeconds: 600 });
    const orders = [await orderOf(buyer('buyer-0'), scene.sale)];
    await kill([rig.services.mysql]);
    cpSync(data, `${data}.old`, { recursive: true, filter: (path) => !path.endsWith('.sock') });
    await rig.mend();
    for (let index = 1; index < 5; index++) {
      const order = await eventually(() => orderOf(buyer(`buyer-${index}`), scene.sale));
      orders.push(await eventually(() => bodyOf(pay(order))));
    }

    await kill([rig.services.mysql]);
    rmSync(data, { recursive: true });
    renameSync(`${data}.old`, data);
    await rig.mend();
    scene.ledger = await openLedger(rig.env.MYSQL_URL);
    await eventually(async () =>
      expect((await rows()).map(({ id, status }) => `${id} ${status}`)).to.have.members(
        orders.map(({ id, status }) => `${id} ${status}`),
      ),
    );
    await eventually(async () => expectRefusal(await buyer('buyer-5').buy(scene.sale), 'sold_out'));
    await untilShown(admin(), `/api/admin/audit?id=${scene.sale}`, { ok: true });
    const lines = [...rig.servers, ...rig.workers].flatMap((part) => part.lines);
    expect(lines.some((line) => line.includes('has been put back'))).to.equal(true);
  });
});
