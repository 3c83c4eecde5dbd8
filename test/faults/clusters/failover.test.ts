import { expect } from 'chai';
import { tally, times } from '../../support/answers.ts';
import { clientOf } from '../../support/client.ts';
import { useFolders } from '../../support/command.ts';
import { eventually } from '../../support/eventually.ts';
import { problemsIn } from '../checker.ts';
import { freeze, kill } from '../faults.ts';
import { runRound } from '../round.ts';
import { startRabbitmqCluster } from './rabbitmq.ts';
import { startRedisCluster, startSentinels } from './redis.ts';
import { startSite } from './site.ts';

const PATIENT = { withinMs: 120_000 };

const clusters = {
  'a Redis Cluster': ['REDIS_URL', startRedisCluster],
  'Redis under Sentinel': ['REDIS_URL', startSentinels],
  'three RabbitMQ nodes': ['AMQP_URL', startRabbitmqCluster],
};

/** A frozen node is a machine that is gone: unlike a killed process, it closes no connection. */
const losses = { killed: kill, frozen: freeze };

for (const [name, [setting, startCluster]] of Object.entries(clusters)) {
  describe(`On ${name}`, () => {
    let cluster;
    let site;
    after(async () => {
      await site?.stop();
      await Promise.all(cluster.nodes.map((node) => node.kill()));
    });
    const newFolder = useFolders();

    before(async () => {
      cluster = await startCluster(newFolder());
      site = await startSite({ [setting]: cluster.url }, newFolder());
    });

    beforeEach(async () => {
      for (const node of cluster.nodes) node.signal('SIGCONT');
      await Promise.all(cluster.nodes.map((node) => node.start()));
      await eventually(() => cluster.expectWhole(site), PATIENT);
    });

    afterEach(function () {
      const logs = site.takeLogs();
      if (this.currentTest.state === 'failed' || process.env.TEST_LOGS) console.log(logs.join('\n'));
    });

    if (startCluster === startRedisCluster) {
      it("counts buyers' calls on every master, and each buyer's on one", async () => {
        const read = (buyer, server) =>
          clientOf(site.serverUrls[server % 2], site.token(`buyer-${buyer}`)).get('/api/orders');
        await times(40, (buyer) => read(buyer, buyer));
        const counters = await Promise.all(
          cluster.nodes.slice(0, 3).map((node) => node.call('KEYS', '*limits*')),
        );
        expect(counters.map((keys) => keys.length > 0)).to.eql([true, true, true]);
        expect(
          tally(await times(52, (server) => read('eager', server)), ({ status }) => status)[429],
        ).to.equal(2);
      });
    }

    for (const [seed, [how, lose]] of Object.entries(losses).entries()) {
      it(`keeps every promise when the leader is ${how} in a rush, and stays away`, async () => {
        async function run({ rush, drops }) {
          const sale = drops.find((drop) => drop.name === 'sale');
          const leader = await cluster.leaderOf(site, sale);
          await rush();
          await lose([leader]);
          await eventually(() => cluster.expectReplaced(leader, site, sale), PATIENT);
        }
        const evidence = await runRound(site, seed + 1, { run });
        const { fault, settling } = evidence;
        console.log(
          `      replaced in ${fault.healedAt - fault.struckAt} ms, settled ${settling.afterMs} ms later`,
        );
        expect(problemsIn(evidence)).to.eql([]);
      });
    }
  });
}
