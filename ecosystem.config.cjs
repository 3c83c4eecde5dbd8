// For pm2. Start it from the folder that holds your .env:
//   pm2 start ecosystem.config.cjs                        in a built checkout
//   pm2 start node_modules/seckill/ecosystem.config.cjs   from the installed package
const { availableParallelism } = require('node:os');
const path = require('node:path');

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
});

// A core is left for the workers. Each process may open ten connections to MySQL, which allows 151 by default.
const servers = Math.min(Math.max(availableParallelism() - 1, 2), 8);

module.exports = { apps: [app('server', servers), app('worker', 2)] };
