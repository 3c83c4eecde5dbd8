import { expect } from 'chai';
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
