import { expect } from 'chai';
import { allOf, bodyOf, orderOf, tally, times, untilShown } from '../support/answers.ts';
import { ended, useFolders } from '../support/command.ts';
import { eventually } from '../support/eventually.ts';
import { buildOf, today } from './builds.ts';
import { startBuyers } from './buyers.ts';
import { createSale, pay, resultOf } from './calls.ts';
import { createDeployment } from './deployment.ts';
import { documentedSteps, pack, underPm2 } from './pm2.ts';
import { differences } from './record.ts';
import { releases } from './releases.ts';

const SCARCE_STOCK = 3;

for (const release of releases) {
  describe(`Taking over from ${release.name} in the middle of a sale, rolling back and taking over again, under pm2`, function () {
    this.timeout(60_000);
    let deployment;
    let admin;
    let pm2;
    let crowd;
    let old;
    let next;
    let oldProcesses;
    let rolledBack;

    // Before the folders go: pm2 finds its daemon through one.
    after(async () => {
      await crowd?.stop();
      await pm2?.kill();
      await deployment?.close();
    });
    const newFolder = useFolders();

    before(async function () {
      this.timeout(600_000);
      [old, next] = await Promise.all([await buildOf(release), today].map((one) => pack(one, newFolder())));
      deployment = await createDeployment(newFolder());
      admin = deployment.admin;
      pm2 = underPm2(deployment, newFolder());
      await pm2.start(old);

      await createSale(deployment, 'plenty', { stock: 1_000_000 });
      await createSale(deployment, 'scarce', { stock: SCARCE_STOCK });
      const kept = await bodyOf(pay(admin, await orderOf(deployment.buyer('early'), 'scarce')));

      crowd = startBuyers(deployment);
      crowd.orders.set(kept.id, kept);
      await crowd.more();
      async function follow(words, build) {
        for (const line of documentedSteps(words)) {
          const reloads = line.startsWith('pm2 ');
          // Read this late, they show that pm2 gives a process's version and not that of the files.
          if (reloads) oldProcesses ??= await pm2.processes();
          crowd.mixed = reloads;
          await pm2.step(line, build);
          crowd.mixed = false;
          // So the old code also sells with its files replaced, and on the new schema.
          await crowd.more();
        }
      }
      await follow('To release a new version', next);
      await follow('To roll back', old);
      rolledBack = await pm2.processes();
      await follow('To release a new version', next);
      await crowd.stop();
      console.log(
        `    ${crowd.orders.size} orders; ${crowd.badPaths} paths were refused and asked for again`,
      );
    });

    it("has replaced every process by one of today's code", async () => {
      const like = (version) => oldProcesses.map(({ name }) => ({ name, status: 'online', version }));
      const byName = (processes) => processes.toSorted((a, b) => a.name.localeCompare(b.name));
      expect(differences(like(old.version), oldProcesses)).to.eql([]);
      expect(differences(byName(like(next.version)), byName(await pm2.processes()))).to.eql([]);
      expect(differences(byName(like(old.version)), byName(rolledBack))).to.eql([]);
      await ended(oldProcesses.map(({ pid }) => pid));
    });

    it('has failed no call, but for paths from the other version', () => {
      expect(crowd.mishaps).to.eql([]);
      const told = tally([...crowd.orders.values()], ({ saleId, status }) => `${saleId} ${status}`);
      expect(told).to.include.keys('plenty unpaid', 'plenty paid', 'plenty cancelled', 'scarce cancelled');
    });

    it('has each order as its buyer last heard of it, and no other', async () => {
      const stored = new Map((await allOf(admin, '/api/admin/orders')).map((order) => [order.id, order]));
      expect([...crowd.orders].flatMap(([id, order]) => differences(order, stored.get(id), id))).to.eql([]);
      expect([...stored.keys()].filter((id) => !crowd.orders.has(id))).to.eql([]);
    });

    it('has each payment in the statement once', async () => {
      const paid = [...crowd.orders.values()].filter(({ status }) => status === 'paid');
      const lines = await allOf(admin, '/api/admin/statement');
      expect(lines.map(({ type, orderId }) => `${type} ${orderId}`)).to.have.members(
        paid.map(({ id }) => `payment ${id}`),
      );
    });

    it('tells the shop of every order, payment and cancellation', async () => {
      const due = [...crowd.orders.values()].flatMap(({ id, status }) =>
        ['created', status].filter((step) => step !== 'unpaid').map((step) => `order.${step} ${id}`),
      );
      const expectAllTold = () => {
        const told = new Set(deployment.receiver.events.map(({ type, data }) => `${type} ${data.id}`));
        expect(due.filter((event) => !told.has(event))).to.eql([]);
      };
      await eventually(expectAllTold, { withinMs: 30_000 });
    });

    it('sells exactly the units that are left', async () => {
      const left = SCARCE_STOCK - 1;
      await untilShown(admin, '/api/admin/sales/scarce', { remaining: left, queued: 0 });
      // A server may say `sold_out` for up to a second after a unit has come back.
      await eventually(async () => {
        const answers = await times(10, (index) => deployment.buyer(`last-${index}`).buy('scarce'));
        const winners = await times(10, (index) => resultOf(deployment, `last-${index}`, 'sales/scarce'));
        expect(
          winners.filter(({ order }) => order),
          JSON.stringify(tally(answers)),
        ).to.have.length(left);
      });
      await untilShown(admin, '/api/admin/sales/scarce', { remaining: 0, queued: 0, sold: SCARCE_STOCK });
      const orders = await allOf(admin, '/api/admin/sales/scarce/orders');
      expect(orders.filter(({ status }) => status !== 'cancelled')).to.have.length(SCARCE_STOCK);
    });

    it('passes the audit, and has parked no message', async () => {
      await pm2.audit();
      expect(await deployment.messagesIn('parked')).to.equal(0);
    });
  });
}
