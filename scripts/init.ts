import { existsSync, writeFileSync } from 'node:fs';
import { Failure } from './failure.ts';
import { newSecrets } from './secrets.ts';

export function init(): void {
  if (existsSync('.env')) throw new Failure('.env exists already, and is left as it is.');
  const secrets = newSecrets();
  const text = `# The three services. "seckill dev" starts a private one for each that is left empty.
# mysql://USER:PASSWORD@HOST:3306/seckill
MYSQL_URL=
# redis://:PASSWORD@HOST:6379
REDIS_URL=
# amqp://USER:PASSWORD@HOST:5672
AMQP_URL=

# Where the server listens.
# HOST=127.0.0.1
# PORT=3000

# Signs buyers' paths. The same on every server.
SECKILL_SECRET=${secrets.SECKILL_SECRET}
# Has every right on the admin API and in the console.
SECKILL_ADMIN_TOKEN=${secrets.SECKILL_ADMIN_TOKEN}
# The shop signs buyers' tokens with it (HS256).
SECKILL_JWT_SECRET=${secrets.SECKILL_JWT_SECRET}
# The shop checks events with it.
SECKILL_WEBHOOK_SECRET=${secrets.SECKILL_WEBHOOK_SECRET}

# The shop's sign-in, checkout and receiver of events.
# SECKILL_LOGIN_URL=https://shop.example/login
# SECKILL_CHECKOUT_URL=https://shop.example/checkout
# SECKILL_WEBHOOK_URL=https://shop.example/webhooks
`;
  writeFileSync('.env', text, { flag: 'wx', mode: 0o600 });
  console.log(
    'Wrote .env with fresh secrets. Fill in its three URLs, then run "seckill migrate" and "seckill doctor".',
  );
}
