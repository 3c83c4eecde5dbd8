import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { Redis } from 'ioredis';
import { newSecret } from '../../../scripts/secrets.ts';
import { Daemon } from '../../../scripts/services/daemon.ts';
import { freePort, LOOPBACK } from '../../../scripts/services/ports.ts';
import { eventually } from '../../support/eventually.ts';
import { findPrograms, subfolder } from './site.ts';

/** How long a master is silent before it counts as lost. */
const DOWN_AFTER_MS = 3000;
const PATIENT = { withinMs: 90_000 };
const SLOTS = 16_384;

/** With characters that a URL has to escape. */
const newPassword = () => `${newSecret()}@/,:%`;
const addressesOf = (nodes) => nodes.map(({ host, port }) => `${host}:${port}`).join();
const urlOf = (form, tls, password, nodes) =>
  `${tls ? 'rediss' : 'redis'}${form}://:${encodeURIComponent(password)}@${addressesOf(nodes)}`;

/** With `tls`, the files of a certificate, it speaks nothing else. Its URL has the name, and its peers the address. */
async function startNode(parent, { password, tls, settings = [], args = [] }) {
  const port = await freePort();
  const folder = subfolder(parent, `redis-${port}`);
  const listening = tls
    ? ['port 0', `tls-port ${port}`, 'tls-auth-clients no', 'tls-replication yes', 'tls-cluster yes'].concat([
        `tls-cert-file ${tls.cert}`,
        `tls-key-file ${tls.key}`,
        `tls-ca-cert-file ${tls.cert}`,
      ])
    : [`port ${port}`];
  const config = [`bind ${LOOPBACK}`, ...listening, `requirepass ${password}`, ...settings];
  writeFileSync(join(folder, 'redis.conf'), config.join('\n'));

  async function call(...command) {
    const access = { password, tls: tls && { ca: readFileSync(tls.cert), servername: 'localhost' } };
    const redis = new Redis({ host: LOOPBACK, port, ...access, retryStrategy: null, commandTimeout: 2000 });
    return redis
      .on('error', () => {})
      .call(...command)
      .finally(() => redis.disconnect());
  }
  const command = [(await findPrograms()).serverOf('redis'), 'redis.conf', ...args];
  const daemon = new Daemon({ name: 'redis', folder, port, command, probe: () => call('PING') });
  await daemon.start();
  const host = tls ? 'localhost' : LOOPBACK;
  return Object.assign(daemon, { call, host, url: urlOf('', tls, password, [{ host, port }]) });
}

const replicating = (password) => [`masterauth ${password}`, 'repl-diskless-sync-delay 0', 'save ""'];

async function expectReplicas(nodes, count) {
  const roles = await Promise.all(nodes.map((node) => node.call('ROLE')));
  expect(roles.filter((role) => role[3] === 'connected')).to.have.length(count);
}

export async function startSingleRedis(folder, tls?) {
  const node = await startNode(folder, { password: newPassword(), tls });
  return { nodes: [node], url: node.url };
}

/** A primary and its replica, which can change places any number of times. */
export async function startRedisPair(folder) {
  const password = newPassword();
  const start = () => startNode(folder, { password, settings: replicating(password) });
  const nodes = [await start(), await start()];
  async function follow(replica, primary) {
    await replica.call('REPLICAOF', LOOPBACK, primary.port);
    await eventually(() => expectReplicas([replica], 1), PATIENT);
  }
  await follow(nodes[1], nodes[0]);
  // A replica of a port where nothing listens takes no writes, and is told of none.
  const demote = async (primary) => primary.call('REPLICAOF', LOOPBACK, await freePort());
  return {
    nodes,
    url: nodes[0].url,
    follow,
    demote,
    promote: (replica) => replica.call('REPLICAOF', 'NO', 'ONE'),
  };
}

/** Three masters, each with a replica. */
export async function startRedisCluster(folder, tls?) {
  const password = newPassword();
  const nodes = [];
  for (let index = 0; index < 6; index++) {
    const busPort = await freePort();
    const clustering = ['enabled yes', `port ${busPort}`, `node-timeout ${DOWN_AFTER_MS}`];
    const settings = [...replicating(password), ...clustering.map((line) => `cluster-${line}`)];
    nodes.push(await startNode(folder, { password, tls, settings }));
    await nodes[0].call('CLUSTER', 'MEET', LOOPBACK, nodes[index].port, busPort);
  }
  const boundary = (third) => Math.floor((SLOTS * third) / 3);
  for (const [index, master] of nodes.slice(0, 3).entries()) {
    await master.call('CLUSTER', 'ADDSLOTSRANGE', boundary(index), boundary(index + 1) - 1);
    const id = await master.call('CLUSTER', 'MYID');
    await eventually(() => nodes[index + 3].call('CLUSTER', 'REPLICATE', id), PATIENT);
  }

  const expectServing = async (witnesses) => {
    for (const node of witnesses) expect(await node.call('CLUSTER', 'INFO')).to.include('cluster_state:ok');
  };
  async function masterOf(key, witness = nodes[0]) {
    const slot = await witness.call('CLUSTER', 'KEYSLOT', key);
    const ranges = await witness.call('CLUSTER', 'SLOTS');
    const [, , [, port]] = ranges.find(([first, last]) => first <= slot && slot <= last);
    return nodes.find((node) => node.port === port);
  }
  const cluster = {
    nodes,
    url: urlOf('+cluster', tls, password, nodes.slice(0, 3)),
    leaderOf: ({ namespace }, drop) => masterOf(`${namespace}:{${drop.id}}:gate`),
    async expectReplaced(lost, { namespace }, drop) {
      const others = nodes.filter((node) => node !== lost);
      for (const witness of others)
        expect(await masterOf(`${namespace}:{${drop.id}}:gate`, witness)).not.to.equal(lost);
      await expectServing(others);
    },
    async expectWhole() {
      await Promise.all([expectReplicas(nodes, 3), expectServing(nodes)]);
      for (const node of nodes)
        expect((await node.call('CLUSTER', 'NODES')).match(/ (myself,)?slave /g)).to.have.length(3);
    },
  };
  await eventually(() => cluster.expectWhole(), PATIENT);
  return cluster;
}

/** A master, its replica and three sentinels, which have a password of their own. */
export async function startSentinels(folder, tls?) {
  const [password, sentinelPassword] = [newPassword(), newPassword()];
  const first = await startNode(folder, { password, tls, settings: replicating(password) });
  const following = [...replicating(password), `replicaof ${LOOPBACK} ${first.port}`];
  const stores = [first, await startNode(folder, { password, tls, settings: following })];
  await eventually(() => expectReplicas(stores, 1), PATIENT);

  const settings = [
    `sentinel monitor gates ${LOOPBACK} ${first.port} 2`,
    `sentinel auth-pass gates ${password}`,
    `sentinel down-after-milliseconds gates ${DOWN_AFTER_MS}`,
    'sentinel failover-timeout gates 10000',
  ];
  const watching = { password: sentinelPassword, tls, settings, args: ['--sentinel'] };
  const sentinels = await Promise.all([0, 1, 2].map(() => startNode(folder, watching)));

  async function masterFor(sentinel) {
    const [, port] = await sentinel.call('SENTINEL', 'GET-MASTER-ADDR-BY-NAME', 'gates');
    return stores.find((node) => node.port === Number(port));
  }
  const query = new URLSearchParams({ sentinelPassword }).toString();
  const cluster = {
    nodes: [...stores, ...sentinels],
    url: `${urlOf('+sentinel', tls, password, sentinels)}/gates?${query}`,
    leaderOf: () => masterFor(sentinels[0]),
    async expectReplaced(lost) {
      for (const sentinel of sentinels) expect(await masterFor(sentinel)).not.to.equal(lost);
    },
    async expectWhole() {
      await expectReplicas(stores, 1);
      for (const sentinel of sentinels) {
        expect(await sentinel.call('SENTINEL', 'CKQUORUM', 'gates')).to.include('OK 3');
        const [replica] = await sentinel.call('SENTINEL', 'REPLICAS', 'gates');
        expect(replica.join(' ')).to.include('flags slave ').and.include('master-link-status ok');
      }
    },
  };
  await eventually(() => cluster.expectWhole(), PATIENT);
  return cluster;
}
