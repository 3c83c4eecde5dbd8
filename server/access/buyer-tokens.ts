import { LRUCache } from 'lru-cache';
import { userId } from '../../core/api/fields.ts';
import type { Buyer } from '../../core/claim.ts';
import { Refusal } from '../../core/refusal.ts';
import type { ServerSettings } from '../../core/settings.ts';
import type { Log } from '../../engine/log.ts';
import { badToken, byPublishedKeys, bySecrets, type Payload } from './signatures.ts';

const CLOCK_TOLERANCE_SECONDS = 10;
/** Providers list a user's groups in the token. This leaves 4 of Node's 16 KiB to the other headers. */
const MAX_TOKEN_BYTES = 12 * 1024;
const MAX_NAME_LENGTH = 64;
/** A journey is several calls with one token, close together. */
const REMEMBERED_TOKENS = 4000;
const REMEMBERED_BYTES = 16 * 1024 * 1024;

/** Only for a token whose signature is good, so a stranger does not learn what is expected. */
function refusalOfClaims({ iss, aud, exp, nbf = 0 }: Payload, settings: ServerSettings): Refusal | undefined {
  const { SECKILL_JWT_ISSUER: issuer, SECKILL_JWT_AUDIENCE: audience } = settings;
  const now = Date.now() / 1000;
  if (issuer && iss !== issuer) return badToken('token_issuer', { expected: issuer });
  if (audience && ![aud].flat().includes(audience)) return badToken('token_audience', { expected: audience });
  if (typeof exp !== 'number') return badToken('token_without_expiry');
  if (exp <= now - CLOCK_TOLERANCE_SECONDS) return badToken('token_expired');
  if (typeof nbf !== 'number' || nbf > now + CLOCK_TOLERANCE_SECONDS) return badToken('token_not_yet_valid');
  return undefined;
}

function displayName(name: unknown): string | null {
  if (typeof name !== 'string') return null;
  // Cutting may split a surrogate pair, whose first half then goes too.
  return name
    .slice(0, MAX_NAME_LENGTH)
    .replace(/[\uD800-\uDBFF]$/, '')
    .toWellFormed();
}

/** Some providers write a list of one as a plain text. */
const audiencesIn = (claim: unknown): string[] | undefined =>
  claim === undefined ? undefined : [claim].flat().filter((audience) => typeof audience === 'string');

export type BuyerTokens = {
  verify: (token: string) => Promise<Buyer | Refusal>;
  /** The buyer, if this token has lately been accepted and is still good. It verifies nothing. */
  recall: (token: string) => Buyer | undefined;
  close: () => void;
};

export async function buyerTokens(settings: ServerSettings, log: Log): Promise<BuyerTokens> {
  const {
    SECKILL_JWKS_URL: url,
    SECKILL_JWT_SECRET: secret,
    SECKILL_JWT_PREVIOUS_SECRET: previous,
  } = settings;
  const signatures = url
    ? await byPublishedKeys(url, log)
    : bySecrets([secret, previous].filter((key) => key !== undefined));
  const remembered = new LRUCache<string, Buyer & { until: number }>({
    max: REMEMBERED_TOKENS,
    maxSize: REMEMBERED_BYTES,
    sizeCalculation: (_buyer, token) => token.length,
  });

  async function verify(token: string): Promise<Buyer | Refusal> {
    if (token.length > MAX_TOKEN_BYTES) return badToken('token_too_large', { maxBytes: MAX_TOKEN_BYTES });
    const payload = await signatures.verify(token);
    if (payload instanceof Refusal) return payload;
    const refusal = refusalOfClaims(payload, settings);
    if (refusal) return refusal;
    const sub = userId.safeParse(payload.sub);
    if (!sub.success) return badToken('bad_subject');
    // Checked afresh each minute, so that a token does not outlive its key's place in the published set.
    const until = Math.min((payload.exp as number) * 1000, Date.now() + 60_000);
    const buyer = {
      userId: sub.data,
      name: displayName(payload.name),
      audiences: audiencesIn(payload.audiences),
      until,
    };
    remembered.set(token, buyer);
    return buyer;
  }

  function recall(token: string): Buyer | undefined {
    const known = remembered.get(token);
    return known && Date.now() < known.until ? known : undefined;
  }

  return {
    recall,
    verify,
    close: () => signatures.close?.(),
  };
}
