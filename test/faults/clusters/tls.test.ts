import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { expect } from 'chai';
import { execa } from 'execa';
import { createConnection } from 'mysql2/promise';
import { connectRedis } from '../../../engine/redis/connect.ts';
import { freePort, LOOPBACK } from '../../../scripts/services/ports.ts';
import { newCertificate } from '../../support/certificate.ts';
import { clientOf } from '../../support/client.ts';
import { bareEnv, seckill, useFolders } from '../../support/command.ts';
import { eventually } from '../../support/eventually.ts';
import { startTemporaryServices } from '../../support/services.ts';
import { freshEnv, saleInput } from '../../support/stack.ts';
import { Process } from '../process.ts';
import { startRedisCluster, startSentinels, startSingleRedis } from './redis.ts';
import { startServerProcess } from './site.ts';

const MYSQL_TLS = '{"verifyIdentity":true}';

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
  return urls.AMQP_URL.replace('amqp:', 'amqps:').replace(/[\d.]+:\d+$/, `localhost:${port}`);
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

  it('tells Redis the name that it asks for', async () => {
    const names = [];
    const SNICallback = (name, done) => done(null, void names.push(name));
    const server = createServer({ cert: readFileSync(tls.cert), key: readFileSync(tls.key), SNICallback });
    await once(server.listen(0, LOOPBACK), 'listening');
    for (const scheme of ['rediss', 'rediss+cluster']) {
      (await connectRedis(`${scheme}://localhost:${server.address().port}`)).redis.disconnect();
      expect(names.splice(0), scheme).to.include('localhost');
    }
    server.close();
  });

  it("checks as much of MySQL's certificate as ssl-mode asks for", async () => {
    const env = await freshEnv(urls);
    // This MySQL takes no connection in the clear.
    const migrate = (mode, host, more = {}) => {
      const MYSQL_URL = env.MYSQL_URL.replace(/\?.*/, `?ssl-mode=${mode}`).replace('localhost', host);
      return seckill(['migrate'], { env: { ...env, MYSQL_URL, ...more }, cwd: services.folder });
    };
    const trusting = { NODE_EXTRA_CA_CERTS: tls.cert };
    expect((await migrate('DISABLED', LOOPBACK)).stderr).to.include('insecure transport');
    expect((await migrate('REQUIRED', LOOPBACK)).exitCode).to.equal(0);
    expect((await migrate('VERIFY_CA', LOOPBACK)).stderr).to.match(/self.signed/);
    expect((await migrate('VERIFY_CA', LOOPBACK, trusting)).exitCode).to.equal(0);
    expect((await migrate('VERIFY_IDENTITY', 'localhost', trusting)).exitCode).to.equal(0);
  });

  it('has the doctor name an unknown authority, and a host that the certificate lacks', async () => {
    const { nodes, url } = await startSingleRedis(newFolder(), tls);
    running.push(...nodes);
    const env = await freshEnv({ ...urls, REDIS_URL: url });
    const doctor = async (more) =>
      (await seckill(['doctor'], { env: { ...env, ...more }, cwd: services.folder })).stdout;
    expect((await doctor({})).match(/authority in NODE_EXTRA_CA_CERTS/g)).to.have.length(3);
    const byAddress = { REDIS_URL: url.replace('localhost', LOOPBACK), NODE_EXTRA_CA_CERTS: tls.cert };
    expect(await doctor(byAddress)).to.match(/REDIS_URL.*Use a host name that its certificate has/);
  });

  it('trusts NODE_EXTRA_CA_CERTS under a pm2 that was started without it', async () => {
    const checkout = join(import.meta.dirname, '../../..');
    const env = await freshEnv({ ...urls, PORT: String(await freePort()) });
    const trusting = { NODE_EXTRA_CA_CERTS: tls.cert };
    const cwd = services.folder;
    await seckill(['migrate'], { env: { ...env, ...trusting }, cwd, reject: true });
    const own = { ...bareEnv, PM2_HOME: newFolder(), PM2_DISCRETE_MODE: '1', PM2_DISABLE_VERSION_CHECK: '1' };
    const pm2 = (args, more = {}) =>
      execa(join(checkout, 'node_modules/.bin/pm2'), args, {
        cwd,
        env: { ...own, ...env, ...more },
        extendEnv: false,
      });
    running.push({ kill: () => pm2(['kill']) });
    const servers = [join(checkout, 'ecosystem.config.cjs'), '--only', 'seckill-server'];
    const readiness = async () =>
      (await clientOf(`http://${LOOPBACK}:${env.PORT}`).get('/readyz', { connection: 'close' })).body;

    await pm2(['start', ...servers]);
    expect(await readiness()).to.include({ mysql: false, rabbitmq: false });
    await pm2(['reload', ...servers], trusting);
    await eventually(async () => expect(await readiness()).to.include({ mysql: true, rabbitmq: true }));
  });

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
