// Every fault asserts that it really fired. `runRound` describes their shape.
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { eventually } from '../support/eventually.ts';
import { openLedger } from './ledger.ts';

/** Both shorter and longer than the 2 to 6 s after which each part gives up on a silent one. */
const AROUND_THE_TIMEOUTS = [2000, 7000];
const SERVICES = { Redis: 'redis', RabbitMQ: 'rabbitmq', MySQL: 'mysql' };

/** Whether a ticket that was admitted may miss the broker when this part fails. */
const holdsTicketsBack = (part) => !['a worker', 'MySQL'].includes(part);

export async function kill(parts) {
  const pids = parts.map(({ pid }) => pid);
  await Promise.all(parts.map((part) => part.kill()));
  for (const pid of pids) expect(() => process.kill(pid, 0)).to.throw('ESRCH');
}

export async function freeze(parts) {
  for (const part of parts) part.signal('SIGSTOP');
  for (const { pid } of parts)
    await eventually(async () => expect((await execa`ps -o stat= -p ${pid}`).stdout).to.match(/^\s*T/));
}

/** Resolves with the function that clears the alarm. `onBlocked` hears of each publisher that the broker blocks. */
export async function raiseMemoryAlarm({ services, links }, onBlocked) {
  for (const { rabbitmq } of Object.values(links))
    rabbitmq.tap = (bytes) => bytes.includes('low on memory') && onBlocked();
  await services.rabbitmqctl('set_vm_memory_high_watermark', '0.00001');
  return () => services.rabbitmqctl('set_vm_memory_high_watermark', '0.6');
}

/** The usual course. `strike` breaks something and gives the function that heals it. */
const midRush = (name, strike, more) => ({
  name,
  ...more,
  async run(round) {
    await round.rush();
    const heal = await strike(round);
    await round.hold();
    await heal();
  },
});

function processFaults(rig) {
  const targets = {
    'a server': (random) => [random.pick(rig.servers)],
    'a worker': (random) => [random.pick(rig.workers)],
    ...Object.fromEntries(Object.entries(SERVICES).map(([name, key]) => [name, () => [rig.services[key]]])),
    everything: () => rig.parts,
  };
  const striking = (choose, stop, resume) => async (round) => {
    const parts = choose(round.random);
    round.stoppedServers.push(...[...rig.servers.keys()].filter((at) => parts.includes(rig.servers[at])));
    await stop(parts);
    return () => Promise.all(parts.map(resume));
  };
  return Object.entries(targets).flatMap(([name, choose]) => [
    midRush(
      `kill ${name}`,
      striking(choose, kill, (part) => part.start()),
      // Redis may not have written its last second, and the broker dies with it.
      {
        mayLoseTickets: name === 'everything',
        losesGates: name === 'Redis',
        holdsTicketsBack: holdsTicketsBack(name),
      },
    ),
    midRush(
      `freeze ${name}`,
      striking(choose, freeze, async (part) => part.signal('SIGCONT')),
      { holdMs: AROUND_THE_TIMEOUTS, holdsTicketsBack: holdsTicketsBack(name) },
    ),
  ]);
}

/** The servers' link to a service and the workers'. An idle server may have no connection to MySQL. */
const linksTo = (rig, service) => Object.values(rig.links).map((links) => links[service]);

function cut(links) {
  const ended = links.map((link) => link.cut());
  return () => {
    expect(Math.max(...ended, ...links.map(({ refused }) => refused))).to.be.above(0);
    for (const link of links) link.heal();
  };
}

function silence(links) {
  for (const link of links) link.silence();
  return () => {
    expect(Math.max(...links.map((link) => link.swallowedBytes))).to.be.above(0);
    for (const link of links) link.heal();
  };
}

function linkFaults(rig) {
  const targets = [...Object.entries(SERVICES), ['every service', ...Object.values(SERVICES)]];
  const striking = (services, sever) => () => {
    const heals = services.map((service) => sever(linksTo(rig, service)));
    return () => heals.forEach((heal) => heal());
  };
  return targets.flatMap(([name, ...services]) => [
    midRush(`cut the links to ${name}`, striking(services, cut), {
      holdsTicketsBack: holdsTicketsBack(name),
    }),
    midRush(`silence the links to ${name}`, striking(services, silence), {
      holdMs: AROUND_THE_TIMEOUTS,
      holdsTicketsBack: holdsTicketsBack(name),
    }),
  ]);
}

function redisFaults(rig) {
  const data = () => join(rig.services.folder, 'redis/appendonlydir');
  const mark = (value) => rig.redis('SET', 'mark', value);
  const statistic = async (section, pattern) =>
    Number(pattern.exec(await rig.redis('INFO', section))?.[1] ?? 0);

  /** Kills Redis, and gives the function that starts it on a copy of its data, or on none. */
  async function replaceData(copy) {
    await mark('latest');
    await kill([rig.services.redis]);
    rmSync(data(), { recursive: true });
    if (copy) cpSync(copy, data(), { recursive: true });
    return async () => {
      await rig.services.redis.start();
      expect(await rig.redis('GET', 'mark')).to.equal(copy ? 'snapshot' : null);
    };
  }

  const starving = (policy, section, pattern) => async () => {
    const before = await statistic(section, pattern);
    await rig.redis('CONFIG', 'SET', 'maxmemory-policy', policy, 'maxmemory', 1);
    return async () => {
      await rig.redis('CONFIG', 'SET', 'maxmemory-policy', 'noeviction', 'maxmemory', 0);
      expect(await statistic(section, pattern)).to.be.above(before);
    };
  };

  return [
    midRush('Redis comes back empty', () => replaceData(), { losesGates: true }),
    {
      name: 'Redis comes back from an old snapshot',
      losesGates: true,
      async run({ rush, hold }) {
        const copy = `${data()}.old`;
        await mark('snapshot');
        await eventually(async () => (await statistic('persistence', /aof_buffer_length:(\d+)/)) === 0);
        rmSync(copy, { recursive: true, force: true });
        cpSync(data(), copy, { recursive: true });
        await rush();
        // The ledger runs ahead of the copy for the whole fault.
        await hold();
        await (await replaceData(copy))();
      },
    },
    midRush(
      'Redis comes back empty while the broker is cut off',
      () => {
        const heal = cut(linksTo(rig, 'rabbitmq'));
        return async () => (await replaceData())().then(heal);
      },
      { mayLoseTickets: true },
    ),
    midRush(
      'Redis loses its scripts',
      async () => {
        const refused = () => statistic('errorstats', /errorstat_NOSCRIPT:count=(\d+)/);
        const before = await refused();
        await rig.redis('SCRIPT', 'FLUSH');
        return async () => expect(await refused()).to.be.above(before);
      },
      { needsTraffic: true },
    ),
    midRush(
      'Redis loses one key of each gate',
      async ({ drops, random }) => {
        const keys = drops.map(({ id, name }) => {
          const key = name === 'waitlist' ? 'line' : random.pick(['gate', 'holders', 'pending']);
          return `${rig.namespace}:{${id}}:${key}`;
        });
        // A drop that has finished has no gate, and a line has no key while nobody waits.
        expect(await rig.redis('DEL', ...keys)).to.be.above(0);
        return () => {};
      },
      { needsTraffic: true, losesGates: true },
    ),
    midRush('Redis is full', starving('noeviction', 'errorstats', /errorstat_OOM:count=(\d+)/)),
    midRush('Redis is full and evicts', starving('allkeys-random', 'stats', /evicted_keys:(\d+)/), {
      losesGates: true,
    }),
  ];
}

const memoryAlarm = (rig) => ({
  name: "the broker's memory alarm",
  needsTraffic: true,
  holdsTicketsBack: true,
  async run({ rush, hold }) {
    let blocked = 0;
    const clear = await raiseMemoryAlarm(rig, () => blocked++);
    await rush();
    await hold();
    await clear();
    expect(blocked).to.be.above(0);
  },
});

const failingShop = (rig) =>
  midRush(
    "the shop's receiver fails",
    () => {
      const { receiver } = rig;
      const { answer, attempts, events } = receiver;
      const failedBefore = attempts.length - events.length;
      receiver.answer = () => 500;
      return () => {
        receiver.answer = answer;
        expect(attempts.length - events.length).to.be.above(failedBefore);
      };
    },
    { needsTraffic: true },
  );

/** As a forgotten session of an administrator does. Nobody in another drop may be turned away for it. */
const lockedSale = (rig) =>
  midRush(
    'a sale stays locked',
    async ({ drops, random }) => {
      const ledger = await openLedger(rig.env.MYSQL_URL);
      const { id } = random.pick(
        drops
          .filter(({ name }) => ['sale', 'waitlist', 'small'].includes(name))
          .sort((a, b) => (a.id < b.id ? -1 : 1)),
      );
      const versions = () =>
        ledger.query(
          'SELECT SUM(version) sum FROM drops WHERE id IN (?)',
          drops.map((drop) => drop.id),
        );
      await ledger.query('SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED');

      await ledger.query('START TRANSACTION');
      expect(await ledger.query('SELECT id FROM drops WHERE id = ? FOR UPDATE', id)).to.have.length(1);
      const [before] = await versions();
      return async () => {
        const [after] = await versions().finally(() => ledger.close());
        expect(Number(after.sum), 'the other drops went on').to.be.above(Number(before.sum));
      };
    },
    { holdMs: AROUND_THE_TIMEOUTS, needsTraffic: true },
  );

/** Other types must arrive meanwhile. The calls that hang end as they do when a proxy gives up on them. */
const hangingShop = (rig) =>
  midRush(
    "the shop's receiver hangs on one type",
    () => {
      const { receiver } = rig;
      const { answer } = receiver;
      const hanging = [];
      let passed = 0;
      receiver.answer = (event) => {
        if (event.type === 'order.created') return new Promise((resolve) => hanging.push(resolve));
        if (hanging.length > 0) passed++;
        return answer(event);
      };
      return () => {
        receiver.answer = answer;
        for (const resolve of hanging) resolve(504);
        expect(hanging.length).to.be.above(0);
        expect(passed).to.be.above(0);
      };
    },
    { holdMs: AROUND_THE_TIMEOUTS, needsTraffic: true },
  );

export const faultsOf = (rig) => [
  ...processFaults(rig),
  ...linkFaults(rig),
  ...redisFaults(rig),
  memoryAlarm(rig),
  failingShop(rig),
  lockedSale(rig),
  hangingShop(rig),
];

/** No fault touches its rig before it runs. */
export const FAULT_COUNT = faultsOf(undefined).length;
