import { randomBytes } from 'node:crypto';

export const newSecret = (): string => randomBytes(24).toString('hex');

export type Secrets = Record<
  'SECKILL_SECRET' | 'SECKILL_ADMIN_TOKEN' | 'SECKILL_JWT_SECRET' | 'SECKILL_WEBHOOK_SECRET',
  string
>;

export const newSecrets = (): Secrets => ({
  SECKILL_SECRET: newSecret(),
  SECKILL_ADMIN_TOKEN: newSecret(),
  SECKILL_JWT_SECRET: newSecret(),
  SECKILL_WEBHOOK_SECRET: `whsec_${randomBytes(32).toString('base64')}`,
});
