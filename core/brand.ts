import type { Brand } from './api/site.ts';

const UNSET: Brand = {
  name: 'Seckill',
  logoUrl: null,
  accentColor: null,
  homeUrl: null,
  termsUrl: null,
  privacyUrl: null,
};

/** From the JSON that is stored, if any is. */
export const brandOf = (stored: string | null): Brand => ({ ...UNSET, ...JSON.parse(stored ?? '{}') });
