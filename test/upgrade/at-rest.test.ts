import { createHash } from 'node:crypto';
import { expect } from 'chai';
import { allOf, bodyOf, expectRefusal, orderOf, sumOf, untilShown } from '../support/answers.ts';
import { useFolders } from '../support/command.ts';
import { eventually } from '../support/eventually.ts';
import { buildOf, today } from './builds.ts';
import { drawNow, pay, resultOf, sendEnvelope } from './calls.ts';
import { createDeployment } from './deployment.ts';
import { startBuild } from './processes.ts';
import { differences, record } from './record.ts';
import { releases } from './releases.ts';
import { trade } from './trade.ts';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const ascending = (a, b) => (a < b ? -1 : 1);

for (const release of releases) {
  for (const wiped of [false, true]) {
    describe(`Taking over from ${release.name} at rest, with Redis ${wiped ? 'wiped' : 'intact'}`, function () {
      this.timeout(60_000);
      takeOver(release, wiped);
    });
  }
}

/** The tests run in order: the first ones only read, and the later ones carry on trading. */
function takeOver(release, wiped) {
  let deployment;
  let admin;
  let buyer;
  let running;
  let left;
  let recorded;

  after(async () => {
    await running?.stop();
    await deployment?.close();
  });
  const newFolder = useFolders();

  before(async function () {
    // The first run installs and builds the release.
    this.timeout(600_000);
    const old = await buildOf(release);
    deployment = await createDeployment(newFolder());
    ({ admin, buyer } = deployment);
    running = await startBuild(deployment, old);
    left = await trade(deployment, old, running);
    recorded = {
      answers: await record(deployment),
      events: await allOf(admin, '/api/admin/events'),
      keys: (await deployment.seckill(old, 'key', 'list')).stdout,
    };
    await running.stop();

    if (wiped) expect(await deployment.wipeRedis()).to.be.above(0);
    expect(await deployment.messagesIn('tickets')).to.equal(left.tickets.length);
    deployment.receiver.answer = async () => 204;
    running = await startBuild(deployment, today);
  });

  it('starts from orders, money and events of every kind', () => {
    const kinds = (items, field) => [...new Set(items.map((item) => item[field]))];
    const of = (name, field) => kinds(recorded.answers[`admin /api/admin/${name}`], field);
    expect(of('orders', 'status')).to.have.members(['unpaid', 'paid', 'confirmed', 'cancelled', 'expired']);
    expect(of('statement', 'type')).to.have.members(['payment', 'refund_due', 'share', 'envelope_refund']);
    expect(of('envelopes', 'state')).to.have.members(['unpaid', 'upcoming', 'open', 'sold_out', 'cancelled']);
    expect(kinds(recorded.events, 'status')).to.have.members(['pending', 'retrying', 'delivered', 'failed']);
  });

  it('settles the queued tickets under their ids', async () => {
    for (const { id, userId, drop, quantity } of left.tickets) {
      await eventually(async () => {
        const result = await resultOf(deployment, userId, drop);
        if (drop.startsWith('envelopes/')) return expect(result).to.nested.include({ 'share.id': id });
        if (drop !== 'sales/undrawn') return expect(result.order).to.include({ id, userId, quantity });
        expect(result).to.include({ status: 'entered' });
        return expect(await bodyOf(buyer(userId).get(`/api/${drop}/entry`))).to.include({ ticketId: id });
      });
    }
    await untilShown(admin, '/api/admin/sales/teapot', { queued: 0, remaining: 8, sold: 12, unpaid: 9 });
    await untilShown(admin, '/api/admin/sales/shoe-41', { queued: 0, remaining: 7, sold: 3, unpaid: 3 });
    await untilShown(admin, '/api/admin/envelopes/partly', { sharesLeft: 1 });
    expect(await deployment.messagesIn('tickets')).to.equal(0);
    expect(await deployment.messagesIn('parked')).to.equal(0);
  });

  it('expires the order that fell due meanwhile', async () => {
    const { id, payBy } = left.overdue;
    await untilShown(admin, `/api/admin/orders/${id}`, { status: 'expired', payBy });
    await untilShown(admin, '/api/admin/sales/lapsing', { state: 'open', remaining: 1, unpaid: 0 });
  });

  it('says all that the release said, and passes the audit', async () => {
    expect(differences(recorded.answers, await record(deployment))).to.eql([]);
    await deployment.seckill(today, 'audit');
  });

  it('finds a sale by the SKU that the release stored', async () => {
    const found = await allOf(deployment.client(), `/api/sales?sku=${encodeURIComponent('礼 "1"')}`);
    expect(found.map(({ id }) => id)).to.eql(['gift']);
  });

  it('control: notices a value that was changed, and a row that was lost', async () => {
    const shift = (ms) =>
      deployment.sql('UPDATE claims SET paid_at = paid_at + ? WHERE id = ?', [ms, left.orders.paid.id]);
    const rename = (from, to) =>
      deployment.sql('UPDATE members SET group_id = ? WHERE group_id = ?', [to, from]);
    await Promise.all([shift(1), rename('envelope:gala', 'lost')]);
    const damaged = await record(deployment).finally(() =>
      Promise.all([shift(-1), rename('lost', 'envelope:gala')]),
    );
    expect(differences(recorded.answers, damaged).join('\n'))
      .to.match(/orders\.\d+\.paidAt: was/)
      .and.match(/members: had 2 items, has 0/);
  });

  it('delivers each waiting event under its id, a failed one when replayed, and none again', async () => {
    const { failedEventId } = left;
    const failed = await allOf(admin, '/api/admin/events?status=failed');
    expect(failed.map(({ id }) => id)).to.eql([failedEventId]);
    await bodyOf(admin.post(`/api/admin/events/${failedEventId}/replay`));

    const expectArrived = ({ id, type, timestamp, data }) => {
      const arrived = deployment.receiver.events.filter((event) => event.id === id);
      expect(differences([{ type, timestamp, data }], arrived, id)).to.eql([]);
    };
    await eventually(() => recorded.events.forEach(expectArrived), { withinMs: 30_000 });
  });

  it('honours the keys, but not the revoked one', async () => {
    const shop = deployment.client(left.keys.shop);
    expect(await bodyOf(shop.get('/api/admin/me'))).to.include({ name: 'checkout', role: 'shop' });
    expectRefusal(await shop.post('/api/admin/sales/teapot/pause'), 'forbidden');
    expectRefusal(await deployment.client(left.keys.revoked).get('/api/admin/me'), 'unauthenticated');

    const words = (table) => table.split('\n').map((line) => line.split(/\s+/));
    const rows = words((await deployment.seckill(today, 'key', 'list')).stdout);
    for (const [index, row] of words(recorded.keys).entries()) expect(rows[index]).to.include.members(row);
  });

  it('takes a payment for an old order, and counts an old payment once', async () => {
    const { paid, unpaid } = left.orders;
    const before = await allOf(admin, '/api/admin/statement');
    for (const order of [paid, unpaid])
      expect(await bodyOf(pay(admin, order))).to.include({ id: order.id, status: 'paid' });
    expectRefusal(await pay(admin, paid, 'paid-twice'), 'refund_due');
    const added = (await allOf(admin, '/api/admin/statement')).filter(
      ({ id }) => !before.some((line) => line.id === id),
    );
    expect(added.map(({ type, orderId }) => [type, orderId])).to.eql([['payment', unpaid.id]]);
  });

  it('holds buyers to the order and the size that they have', async () => {
    expect((await orderOf(buyer('ann'), 'teapot')).id).to.equal(left.orders.paid.id);
    expectRefusal(await buyer('ann').buy('shoe-42'), 'limit_reached');
    await orderOf(buyer('newcomer'), 'shoe-42');
  });

  it('moves the line in its order, with a newcomer last', async () => {
    const joined = await bodyOf(buyer('newcomer').post('/api/sales/lamp/waitlist'));
    expect(joined).to.include({ status: 'waiting', position: 5 });
    let { order } = left.line;
    for (const userId of ['ed', 'bo', 'cy', 'di', 'newcomer']) {
      await bodyOf(admin.post(`/api/admin/orders/${order.id}/cancel`));
      ({ order } = await untilShown(buyer(userId), '/api/sales/lamp/result', { status: 'ordered' }));
    }
  });

  it('serves the line of the old draw in its drawn order', async () => {
    const { entries } = recorded.answers['visitor /api/sales/drawn/draw'];
    await bodyOf(admin.post(`/api/admin/orders/${entries[0]}/cancel`));
    await untilShown(admin, `/api/admin/orders/${entries[2]}`, { status: 'unpaid' });
  });

  it('draws the open raffle against its old commitment', async () => {
    const { change, commitment, entries: stored } = left.undrawn;
    const queued = left.tickets.filter(({ drop }) => drop === 'sales/undrawn');
    const ids = [...stored.keys(), ...queued.map(({ id }) => id)].sort(ascending);
    const { seed, entries } = await drawNow(deployment, 'undrawn', change);
    expect(sha256(seed)).to.equal(commitment);

    // Buyers entered under this formula, so it binds every later version.
    const score = (id) => sha256(`${seed}:${sha256(ids.join('\n'))}:${id}`);
    expect(entries).to.eql(ids.toSorted((a, b) => ascending(score(a), score(b))));
    const winners = await allOf(admin, '/api/admin/sales/undrawn/orders');
    expect(winners.map(({ id }) => id)).to.have.members(entries.slice(0, 2));
  });

  it('shares out the rest of an envelope to the minor unit', async () => {
    const { share } = recorded.answers['ann /api/envelopes/partly/result'];
    expect((await bodyOf(buyer('ann').claim('partly'))).share).to.include(share);
    expect((await bodyOf(buyer('newcomer').claim('partly'))).status).to.equal('claimed');
    const shares = await allOf(admin, '/api/admin/envelopes/partly/shares');
    expect(shares.map(({ name }) => name)).to.eql(
      ['ann', 'bo', 'moving-3', 'newcomer'].map((userId) => `买家 ${userId}`),
    );
    expect(sumOf(shares, 'amountMinor')).to.equal(8888);
  });

  it("knows a user's unfunded envelope by its key, and opens it when it is paid for", async () => {
    const { id, amountMinor } = left.unfunded;
    expect(await sendEnvelope(buyer('flo'), 'unfunded')).to.include({ id, state: 'unpaid' });
    await bodyOf(admin.post(`/api/admin/envelopes/${id}/pay`, { reference: 'after', amountMinor }));
    await untilShown(buyer('bo'), `/api/envelopes/${id}`, { state: 'open' });
    expect((await bodyOf(buyer('bo').claim(id))).status).to.equal('claimed');
  });

  it("keeps the campaign's envelope for its members", async () => {
    expectRefusal(await buyer('cy').claim('gala-1'), 'not_enrolled');
    expect((await bodyOf(buyer('bo').claim('gala-1'))).status).to.equal('claimed');
  });

  it('passes the audit after all that', () => deployment.seckill(today, 'audit'));
}
