import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { createConnection } from 'mysql2/promise';
import { freePort, LOOPBACK } from '../../../scripts/services/ports.ts';
import { clientOf } from '../../support/client.ts';
import { seckill, useFolders } from '../../support/command.ts';
import { eventually } from '../../support/eventually.ts';
import { startTemporaryServices } from '../../support/services.ts';
import { freshEnv, saleInput } from '../../support/stack.ts';
import { Process } from '../process.ts';
import { startRedisCluster, startSentinels, startSingleRedis } from './redis.ts';
import { startServerProcess } from './site.ts';

const MYSQL_TLS = '{"verifyIdentity":true}';

/** Its own authority, and good for the loopback address and `localhost` alone. */
async function newCertificate(folder) {
  const files = { cert: join(folder, 'cert.pem'), key: join(folder, 'key.pem') };
  await execa`openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=seckill-test
    -addext subjectAltName=IP:${LOOPBACK},DNS:localhost -out ${files.cert} -keyout ${files.key}`;
  return files;
}

async function secureMysql({ urls }, { cert, key }) {
  const connection = await createConnection(urls.MYSQL_URL.replace('/seckill?', '/?'));
  await connection.query('SET GLOBAL ssl_ca = ?, GLOBAL ssl_cert = ?, GLOBAL ssl_key = ?', [cert, cert, key]);
  await connection.query('ALTER INSTANCE RELOAD TLS');
  await connection.query('SET GLOBAL require_secure_transport = ON');
  await connection.end();
  return urls.MYSQL_URL.replace(/\?.*/, `?ssl=${MYSQL_TLS}`).replace(LOOPBACK, 'localhost');
}

async function secureRabbitmq({ folder, urls, rabbitmq }, { cert, key }) {
  const port = await freePort();
  const config = [`listeners.ssl.1 = ${LOOPBACK}:${port}`, 'ssl_options.verify = verify_none'];
  config.push(`ssl_options.certfile = ${cert}`, `ssl_options.keyfile = ${key}`);
  appendFileSync(join(folder, 'rabbitmq/rabbitmq.conf'), `${config.join('\n')}\n`);
  await rabbitmq.stop();
  await rabbitmq.start();
  return urls.AMQP_URL.replace('amqp:', 'amqps:').replace(/\d+$/, String(port));
}

describe('Over TLS', () => {
  let services;
  let tls;
  let urls;
  const running = [];
  after(() => services.stop());
  afterEach(() => Promise.all(running.splice(0).map((part) => part.kill())));
  const newFolder = useFolders();

  before(async () => {
    tls = await newCertificate(newFolder());
    services = await startTemporaryServices();
    urls = { MYSQL_URL: await secureMysql(services, tls), AMQP_URL: await secureRabbitmq(services, tls) };
  });

  async function readinessOf(env) {
    running.push(await startServerProcess(env, services.folder));
    return (await clientOf(running.at(-1).url).get('/readyz')).body;
  }

  const forms = {
    'one Redis': startSingleRedis,
    'a Redis Cluster': startRedisCluster,
    Sentinel: startSentinels,
  };
  for (const [form, startRedis] of Object.entries(forms)) {
    it(`sells with ${form}, and talks to no service whose certificate it does not trust`, async () => {
      const redis = await startRedis(newFolder(), tls);
      running.push(...redis.nodes);
      const distrusting = await freshEnv({ ...urls, REDIS_URL: redis.url });
      const env = { ...distrusting, NODE_EXTRA_CA_CERTS: tls.cert };
      const command = (...args) => seckill(args, { env, cwd: services.folder, reject: true });
      await command('migrate');

      const [server, worker] = [
        await startServerProcess(env, services.folder),
        new Process('worker', env, services.folder),
      ];
      running.push(server, worker);
      await worker.start();
      const admin = clientOf(server.url, env.SECKILL_ADMIN_TOKEN);
      await eventually(async () => Object.values((await admin.get('/readyz')).body).every(Boolean));
      await admin.put('/api/admin/sales/teapot', saleInput());
      const buyer = clientOf(server.url, (await command('token', 'buyer-1')).stdout);
      expect((await buyer.buy('teapot')).body.status).to.equal('ordered');

      expect(await readinessOf(distrusting)).to.eql({
        ready: false,
        redis: false,
        mysql: false,
        rabbitmq: false,
      });
    });
  }
});
