// For pm2. Start it from the folder that holds your .env:
//   pm2 start ecosystem.config.cjs                        in a built checkout
//   pm2 start node_modules/seckill/ecosystem.config.cjs   from the installed package
const { createHash } = require('node:crypto');
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { availableParallelism, homedir } = require('node:os');
const path = require('node:path');
const { rootCertificates } = require('node:tls');

// Node reads NODE_EXTRA_CA_CERTS as it starts, but in cluster mode a process starts with the environment of pm2's
// daemon and is given its own a moment later. OpenSSL reads SSL_CERT_FILE only when it is needed, so the same
// authorities go there: Node's own and the extra ones.
function trusting(extraFile) {
  if (!extraFile || !existsSync(extraFile)) return { node_args: [] };
  const authorities = [...rootCertificates, readFileSync(extraFile, 'utf8')].join('\n');
  const name = `seckill-${createHash('sha256').update(authorities).digest('hex').slice(0, 16)}.pem`;
  const file = path.resolve(process.env.PM2_HOME || path.join(homedir(), '.pm2'), name);
  if (!existsSync(file)) writeFileSync(file, authorities);
  return { node_args: ['--use-openssl-ca'], env: { SSL_CERT_FILE: file } };
}
const trust = trusting(process.env.NODE_EXTRA_CA_CERTS);

const app = (role, instances) => ({
  name: `seckill-${role}`,
  script: path.join(__dirname, 'dist/scripts/seckill.js'),
  args: role,
  cwd: process.cwd(),
  instances,
  // In this mode a reload starts each new process before it stops an old one.
  exec_mode: 'cluster',
  wait_ready: true,
  listen_timeout: 30_000,
  // A process finishes its requests or its batch and closes within about six seconds.
  kill_timeout: 10_000,
  merge_logs: true,
  ...trust,
});

// A core is left for the workers. Each process may open ten connections to MySQL, which allows 151 by default.
const servers = Math.min(Math.max(availableParallelism() - 1, 2), 8);

module.exports = { apps: [app('server', servers), app('worker', 2)] };
