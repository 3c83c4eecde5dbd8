// Failover as managed services do it: the replica is promoted, the address moves, and the old primary stays up.
import { expect } from 'chai';
import { bodyOf, expectRefusal, times } from '../../support/answers.ts';
import { clientOf } from '../../support/client.ts';
import { useFolders } from '../../support/command.ts';
import { eventually } from '../../support/eventually.ts';
import { saleInput } from '../../support/stack.ts';
import { problemsIn } from '../checker.ts';
import { runRound } from '../round.ts';
import { startAddress } from './address.ts';
import { startMysqlPair } from './mysql.ts';
import { startRedisPair } from './redis.ts';
import { startSite } from './site.ts';

const pairs = { redis: ['REDIS_URL', startRedisPair], mysql: ['MYSQL_URL', startMysqlPair] };

for (const [service, [setting, startPair]] of Object.entries(pairs)) {
  describe(`With ${service} at an address that moves`, () => {
    let pair;
    let address;
    let site;
    let primary;
    let replica;
    after(async () => {
      await site?.stop();
      await Promise.all([address.stop(), ...pair.nodes.map((node) => node.kill())]);
    });
    const newFolder = useFolders();

    before(async () => {
      pair = await startPair(newFolder());
      [primary, replica] = pair.nodes;
      address = await startAddress(pair.url);
      site = await startSite({ [setting]: address.url }, newFolder());
    });

    afterEach(async function () {
      const logs = site.takeLogs();
      if (this.currentTest.state === 'failed' || process.env.TEST_LOGS) console.log(logs.join('\n'));
      await pair.follow(replica, primary);
    });

    const untilServersReport = (works) =>
      eventually(async () => {
        for (const url of site.serverUrls) {
          const { status, body } = await clientOf(url).get('/readyz');
          expect(body[service]).to.equal(works);
          expect(status).to.equal(works || service === 'mysql' ? 200 : 503);
        }
      });

    /** The old primary hears nothing of the new one afterwards, so whoever stays with it is left behind. */
    async function failOver(whileReadOnly) {
      await pair.demote(primary);
      await whileReadOnly();
      await pair.promote(replica, primary);
      address.moveTo(replica);
      [primary, replica] = [replica, primary];
    }
    const untilAllHaveMoved = () => eventually(() => expect(address.connectionsTo(replica)).to.equal(0));

    it('keeps every promise through a failover in a rush', async () => {
      async function run({ rush, hold }) {
        await rush();
        await failOver(() => Promise.all([hold(), untilServersReport(false)]));
      }
      const evidence = await runRound(site, 1, { run });
      console.log(`      settled ${evidence.settling.afterMs} ms after the address moved`);
      expect(problemsIn(evidence)).to.eql([]);
      await untilAllHaveMoved();
    });

    it('answers 503 and says so at /readyz until the address moves, and then works', async () => {
      const admins = site.serverUrls.map((url) => clientOf(url, site.env.SECKILL_ADMIN_TOKEN));
      await bodyOf(admins[0].put('/api/admin/sales/teapot', saleInput()));
      const write = (index) =>
        service === 'mysql'
          ? admins[index % 2].put(`/api/admin/sales/cup-${index}`, saleInput())
          : clientOf(site.serverUrls[index % 2], site.token(`buyer-${index}`)).post('/api/sales/teapot/path');
      await failOver(async () => {
        await untilServersReport(false);
        for (const answer of await times(8, write)) expectRefusal(answer, 'unavailable');
      });
      await untilAllHaveMoved();
      await untilServersReport(true);
      for (let index = 0; index < 8; index++) expect((await write(index)).status).to.be.oneOf([200, 201]);
    });

    it('moves every connection of an idle deployment, those that only read or listen included', async () => {
      expect(address.connectionsTo(primary)).to.be.above(0);
      await failOver(() => {});
      await untilAllHaveMoved();
      if (service !== 'redis') return;
      const listeners = async () => (await primary.call('PUBSUB', 'NUMSUB', `${site.namespace}:settled`))[1];
      await eventually(async () => expect(await listeners()).to.equal(site.serverUrls.length));
    });
  });
}
