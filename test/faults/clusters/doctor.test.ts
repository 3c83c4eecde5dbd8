// The checks of `seckill doctor` and of start-up, on services that are really set up wrongly.
import { expect } from 'chai';
import { engineSettings, namespaceOf } from '../../../core/settings.ts';
import { migrate } from '../../../db/migrate.ts';
import { inWords } from '../../../engine/checks/finding.ts';
import { serviceChecks } from '../../../engine/checks/services.ts';
import { startServices } from '../../../scripts/services/services.ts';
import { bodyOf, expectRefusal, orderOf } from '../../support/answers.ts';
import { seckill, useFolders } from '../../support/command.ts';
import { eventually } from '../../support/eventually.ts';
import { freshEnv, saleInput, startStack } from '../../support/stack.ts';
import { problemsIn } from '../checker.ts';
import { runRound } from '../round.ts';
import { privilegesFor } from './manual.ts';
import { startMysql } from './mysql.ts';
import { startRedisCluster, startSentinels, startSingleRedis } from './redis.ts';
import { startSite } from './site.ts';

const withLogin = (url, name) => url.replace(/\/\/[^@]*@/, `//${name}:${name}@`);

describe('Services that are set up with care, or without', () => {
  let mysql;
  let redis;
  let broker;
  let env;
  let database;
  let listed;
  const undo = [];
  afterEach(async () => {
    for (const step of undo.splice(0).reverse()) await step();
  });
  after(() => Promise.all([mysql.kill(), redis.kill(), broker.stop()]));
  const newFolder = useFolders();

  before(async () => {
    const single = await startSingleRedis(newFolder());
    [redis] = single.nodes;
    mysql = await startMysql(newFolder());
    broker = await startServices({
      folder: newFolder(),
      given: { MYSQL_URL: mysql.url, REDIS_URL: single.url },
    });
    env = await freshEnv(broker.urls);
    database = namespaceOf(env);
    listed = privilegesFor(database);
    await migrate(env.MYSQL_URL);
    await broker.rabbitmqctl('add_user', 'least', 'least');
  });

  /** Each of these gives the user `least` exactly the privileges, and gives its URL. */
  async function mysqlUser(privileges, on = database, name = 'least') {
    await mysql.query(`DROP USER IF EXISTS ${name}; CREATE USER ${name} IDENTIFIED BY '${name}'`);
    await mysql.query(`GRANT ${privileges.join()} ON ${on}.* TO ${name}`);
    return { MYSQL_URL: withLogin(env.MYSQL_URL, name).replace(database, on) };
  }
  async function redisUser(rules, { nodes, url } = { nodes: [redis], url: env.REDIS_URL }) {
    for (const node of nodes) await node.call('ACL', 'SETUSER', 'least', 'reset', 'on', '>least', ...rules);
    return { REDIS_URL: withLogin(url, 'least') };
  }
  async function brokerUser(patterns) {
    await broker.rabbitmqctl('set_permissions', '-p', '/', 'least', ...patterns);
    return { AMQP_URL: withLogin(env.AMQP_URL, 'least') };
  }

  async function setMysql(name, value) {
    await mysql.query(`SET GLOBAL ${name} = ${value}`);
    undo.push(() => mysql.query(`SET GLOBAL ${name} = DEFAULT`));
  }
  async function setRedis(name, value) {
    const [, before] = await redis.call('CONFIG', 'GET', name);
    await redis.call('CONFIG', 'SET', name, value);
    undo.push(() => redis.call('CONFIG', 'SET', name, before));
  }
  async function started(starting) {
    const group = await starting;
    undo.push(() => (group.stop ? group.stop() : Promise.all(group.nodes.map((node) => node.kill()))));
    return group;
  }

  const findings = async (service, urls = {}) =>
    (await serviceChecks[service](engineSettings({ ...env, ...urls }))).map(
      (finding) => `${finding.severity}: ${inWords(finding)}`,
    );
  async function expectFinding(service, urls, pattern) {
    const found = await findings(service, urls);
    expect(found, found.join('\n')).to.have.length(1);
    expect(found[0]).to.match(pattern);
  }

  describe('the privileges in the manual', () => {
    for (const form of ['one Redis', 'a Redis Cluster']) {
      it(`suffice to migrate, to pass the doctor and to keep every promise, with ${form}`, async () => {
        const cluster = form === 'one Redis' ? undefined : await started(startRedisCluster(newFolder()));
        async function asLeast({ MYSQL_URL }) {
          const name = namespaceOf({ MYSQL_URL });
          const needs = privilegesFor(name);
          await mysql.query(`DROP DATABASE ${name}`);
          await migrate((await mysqlUser([...needs.mysql, ...needs.migration], name, 'migrator')).MYSQL_URL);
          return {
            ...(await mysqlUser(needs.mysql, name)),
            ...(await redisUser([...needs.redis, ...(cluster ? needs.cluster : [])], cluster)),
            ...(await brokerUser(needs.rabbitmq)),
          };
        }
        const site = await started(startSite(broker.urls, newFolder(), asLeast));
        const doctor = await seckill(['doctor'], { env: site.env, cwd: newFolder() });
        expect(doctor.exitCode, doctor.all).to.equal(0);
        const evidence = await runRound(site, 1, { run: ({ rush }) => rush() }, { challenge: true });
        // How fast it went says nothing of privileges.
        expect(problemsIn(evidence).filter((problem) => !/^(slow|late):/.test(problem))).to.eql([]);
        // Some calls are only hints, whose failure no buyer would see.
        for (const node of cluster?.nodes ?? [redis]) {
          const denials = (await node.call('ACL', 'LOG')).map((entry) => entry.join(' '));
          expect(denials.filter((entry) => entry.includes('username least'))).to.eql([]);
        }
        expect(site.takeLogs().filter((line) => line.includes('"level":50'))).to.eql([]);
      });
    }

    it('are each missed in MySQL', async () => {
      for (const privilege of listed.mysql) {
        const user = await mysqlUser(listed.mysql.filter((other) => other !== privilege));
        const severity = privilege === 'DELETE' ? 'warning' : 'fatal';
        await expectFinding('MySQL', user, new RegExp(`^${severity}: .*${privilege}.*\\. Grant`));
      }
    });

    it('are each missed in Redis', async () => {
      for (const rule of listed.redis.filter((one) => !one.startsWith('-'))) {
        const found = await findings(
          'Redis',
          await redisUser(listed.redis.filter((other) => other !== rule)),
        );
        expect(found.join('\n'), rule).to.include(rule);
      }
      const noChannels = await redisUser(['~*', '+@all']);
      await expectFinding('Redis', noChannels, /^warning: .*PUBLISH or SUBSCRIBE.*Add &test_\w+:\*/);
    });

    it('are each missed in RabbitMQ', async () => {
      await expectFinding(
        'RabbitMQ',
        await brokerUser(listed.rabbitmq.with(0, '^$')),
        /^fatal: .*not declare/,
      );
      expect(await findings('RabbitMQ')).to.eql([]);
      await expectFinding(
        'RabbitMQ',
        await brokerUser(listed.rabbitmq.with(1, '^$')),
        /^fatal: .*not publish/,
      );
      await expectFinding(
        'RabbitMQ',
        await brokerUser(listed.rabbitmq.with(2, '^$')),
        /^warning: .*not consume/,
      );
    });
  });

  describe('MySQL', () => {
    const faults = [
      ['binlog_format', 'STATEMENT', /^fatal: .*binlog_format STATEMENT.*ROW/],
      ['require_secure_transport', 'ON', /^fatal: .*ssl-mode/],
      ['read_only', 'ON', /^outage: .*read-only/],
      ['transaction_read_only', 'ON', /^outage: .*read-only/],
      ['innodb_flush_log_at_trx_commit', 2, /^warning: .*can lose orders/],
      ['max_connections', 20, /^warning: .*max_connections 20/],
    ];
    for (const [name, value, pattern] of faults) {
      it(`is named for ${name}=${value}`, async () => {
        await setMysql(name, value);
        await expectFinding('MySQL', {}, pattern);
      });
    }

    it('serves whatever its defaults for a session are', async () => {
      const stack = await started(startStack({ servers: 0, workers: 0, env: broker.urls, patient: true }));
      const defaults = {
        autocommit: 0,
        completion_type: "'CHAIN'",
        sql_mode: "'ANSI,NO_BACKSLASH_ESCAPES'",
        sql_safe_updates: 1,
        sql_select_limit: 1,
        max_join_size: 1,
        time_zone: "'+08:00'",
        init_connect: "'SET NAMES latin1'",
      };
      const user = await mysqlUser(listed.mysql, stack.namespace);
      for (const [name, value] of Object.entries(defaults)) await setMysql(name, value);
      expect(await findings('MySQL', user)).to.eql([]);
      const checkout = { SECKILL_CHECKOUT_URL: 'https://shop.example/pay' };
      await Promise.all([stack.startServer({ ...user, ...checkout }), stack.startWorker(user)]);
      const sales = [await stack.createSale({ title: `茶壶 \\' "` }), await stack.createSale()];
      await orderOf(stack.buyer("o'brien\\"), sales[0].id);
      expect((await bodyOf(stack.admin.get(`/api/admin/sales/${sales[0].id}`))).title).to.equal(`茶壶 \\' "`);
      const audit = await bodyOf(stack.admin.get('/api/admin/audit'));
      expect(audit.drops.map(({ ok }) => ok)).to.eql([true, true]);
      // A write outside any transaction, which only autocommit makes last.
      expect(await stack.db('shop').pluck('checkout_url')).to.eql([checkout.SECKILL_CHECKOUT_URL]);
    });

    const outages = {
      'its sessions turn read-only': () => setMysql('transaction_read_only', 'ON'),
      'it is taken offline': () => setMysql('offline_mode', 'ON'),
      async 'it refuses the password'() {
        await mysql.query("ALTER USER least IDENTIFIED BY 'rotated'");
        undo.push(() => mysql.query("ALTER USER least IDENTIFIED BY 'least'"));
      },
    };
    for (const [how, strike] of Object.entries(outages)) {
      it(`is an outage and no bug when ${how}, and that heals`, async () => {
        const stack = await started(startStack({ servers: 0, workers: 0, env: broker.urls }));
        await stack.startServer(await mysqlUser(listed.mysql, stack.namespace));
        const save = () => stack.admin.put('/api/admin/sales/teapot', saleInput());
        const untilReported = (works) =>
          eventually(async () => (await stack.client().get('/readyz')).body.mysql === works);
        await strike();
        // A session that is open keeps its password and its defaults. It may end by itself before its turn here.
        for (const { id } of await mysql.query(
          "SELECT id FROM information_schema.processlist WHERE user = 'least'",
        ))
          await mysql.query(`KILL ${id}`).catch(() => {});
        await untilReported(false);
        await eventually(async () => expectRefusal(await save(), 'unavailable'));
        await undo.pop()();
        await untilReported(true);
        await eventually(async () => (await save()).status < 300);
        expect(stack.logs.filter(({ level }) => level >= 50)).to.eql([]);
      });
    }
  });

  describe('Redis', () => {
    const faults = [
      ['maxmemory-policy', 'volatile-lru', /^warning: .*volatile-lru.*noeviction/],
      ['maxmemory', '1', /^outage: Redis is full/],
      ['min-replicas-to-write', '1', /^outage: .*min-replicas-to-write/],
    ];
    for (const [name, value, pattern] of faults) {
      it(`is named for ${name} ${value}, and does not stop a start`, async () => {
        await setRedis(name, value);
        await expectFinding('Redis', {}, pattern);
        const stack = await started(startStack({ env: broker.urls }));
        const [finding] = await findings('Redis');
        expect(stack.logs.filter(({ msg }) => finding.endsWith(msg))).to.have.length(2);
        expect((await stack.client().get('/readyz')).body.ready).to.equal(finding.startsWith('warning'));
      });
    }

    it('is named when the URL takes it for a Cluster or a sentinel, or asks for a database that it lacks', async () => {
      const as = (form, path = '') => ({ REDIS_URL: env.REDIS_URL.replace(':', `${form}:`) + path });
      await expectFinding('Redis', as('+cluster'), /^fatal: .*no Cluster/);
      await expectFinding(
        'Redis',
        as('+sentinel', '/gates?sentinelPassword=' + new URL(env.REDIS_URL).password),
        /^fatal: .*no sentinel/,
      );
      await expectFinding('Redis', as('', '/99'), /^warning: .*lacks the database/);
    });

    it("is named in a Cluster: a wrong password, one master's policy, or a URL of one node", async () => {
      const { url, nodes } = await started(startRedisCluster(newFolder()));
      await expectFinding('Redis', { REDIS_URL: withLogin(url, 'nobody') }, /^fatal: .*login/);
      await expectFinding('Redis', { REDIS_URL: nodes[0].url }, /^warning: .*redis\+cluster/);
      await nodes[2].call('CONFIG', 'SET', 'maxmemory-policy', 'allkeys-lru');
      await expectFinding('Redis', { REDIS_URL: url }, /^warning: .*allkeys-lru/);
    });

    it('is named under Sentinel: a wrong password, or a URL of a replica or a sentinel', async () => {
      const { url, nodes } = await started(startSentinels(newFolder()));
      expect(await findings('Redis', { REDIS_URL: url })).to.eql([]);
      await expectFinding('Redis', { REDIS_URL: `${url}wrong` }, /^fatal: .*login/);
      await expectFinding('Redis', { REDIS_URL: nodes[1].url }, /^outage: .*replica/);
      await expectFinding('Redis', { REDIS_URL: nodes[2].url }, /^fatal: .*redis\+sentinel/);
    });
  });

  it("RabbitMQ's memory alarm is named, and is only an outage", async () => {
    await broker.rabbitmqctl('set_vm_memory_high_watermark', '0.00001');
    undo.push(() => broker.rabbitmqctl('set_vm_memory_high_watermark', '0.6'));
    await eventually(() => expectFinding('RabbitMQ', {}, /^outage: .*low on memory/));
  });
});
