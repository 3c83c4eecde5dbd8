import { pipeline } from 'node:stream/promises';
import { createSigner } from 'fast-jwt';
import { userId } from '../core/api/fields.ts';
import { type TokenSettings, tokenSettings } from '../core/settings.ts';
import { environmentOrDev } from './environment.ts';
import { Failure } from './failure.ts';

export type TokenOptions = { count?: number; name?: string; hours: number };

/** Signs buyers' tokens as the shop would. */
export function tokenSigner(settings: TokenSettings, hours: number): (sub: string, name?: string) => string {
  const sign = createSigner({
    key: settings.SECKILL_JWT_SECRET,
    iss: settings.SECKILL_JWT_ISSUER,
    aud: settings.SECKILL_JWT_AUDIENCE,
    expiresIn: hours * 3_600_000,
  });
  return (sub, name) => sign({ sub, name });
}

export async function token(user: string, { count, name, hours }: TokenOptions): Promise<void> {
  const idOf = (index: number): string => (count ? `${user}-${index}` : user);
  if (!userId.safeParse(idOf(count ?? 1)).success) throw new Failure('A user id has 1 to 128 characters.');
  const sign = tokenSigner(tokenSettings(environmentOrDev()), hours);

  function* lines(): Generator<string> {
    for (let index = 1; index <= (count ?? 1); index++) yield `${sign(idOf(index), name)}\n`;
  }
  await pipeline(lines, process.stdout);
}
