import { createVerifier } from 'fast-jwt';
import { LRUCache } from 'lru-cache';
import { userId } from '../../core/api/fields.ts';
import type { Buyer } from '../../core/claim.ts';
import { Outage } from '../../core/outage.ts';
import { Refusal, refuse } from '../../core/refusal.ts';
import type { ServerSettings } from '../../core/settings.ts';

const CLOCK_TOLERANCE_SECONDS = 10;
const MAX_TOKEN_LENGTH = 4096;
const MAX_NAME_LENGTH = 64;
/** A journey is several calls with one token, close together. */
const REMEMBERED_TOKENS = 4000;

type Payload = { sub?: unknown; exp?: unknown; name?: unknown };
/** Gives undefined for a token that is not valid, and throws if that cannot be known just now. */
type Verify = (token: string) => Promise<Payload | undefined>;

function bySecret(settings: ServerSettings): Verify {
  const { SECKILL_JWT_ISSUER: allowedIss, SECKILL_JWT_AUDIENCE: allowedAud } = settings;
  const requiredClaims = ['exp', allowedIss && 'iss', allowedAud && 'aud'].flatMap((claim) => claim || []);
  const options = { requiredClaims, allowedIss, allowedAud, clockTolerance: CLOCK_TOLERANCE_SECONDS * 1000 };
  const verifiers = [settings.SECKILL_JWT_SECRET, settings.SECKILL_JWT_PREVIOUS_SECRET].flatMap((key) =>
    key ? createVerifier({ ...options, key, algorithms: ['HS256'] }) : [],
  );
  return async (token) => {
    for (const verify of verifiers) {
      try {
        return verify(token) as Payload;
      } catch {
        // The next secret may be the one.
      }
    }
    return undefined;
  };
}

async function byPublishedKeys(settings: ServerSettings, url: string): Promise<Verify> {
  const { createRemoteJWKSet, errors, jwtVerify } = await import('jose');
  // A token with a key id that is new to us fetches the keys again, at most once a second.
  const published = createRemoteJWKSet(new URL(url), { timeoutDuration: 1500, cooldownDuration: 1000 });
  const options = {
    algorithms: ['RS256', 'PS256', 'ES256', 'ES384', 'EdDSA'],
    issuer: settings.SECKILL_JWT_ISSUER,
    audience: settings.SECKILL_JWT_AUDIENCE,
    clockTolerance: CLOCK_TOLERANCE_SECONDS,
  };
  return async (token) => {
    let outage: unknown;
    const keyFor = (...header: Parameters<typeof published>): ReturnType<typeof published> =>
      published(...header).catch((error: unknown) => {
        const tokensFault =
          error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys;
        if (!tokensFault) outage = error;
        throw error;
      });
    const verified = await jwtVerify(token, keyFor, options).catch(() => undefined);
    if (outage) throw new Outage('The keys at SECKILL_JWKS_URL cannot be fetched', { cause: outage });
    return verified?.payload;
  };
}

function displayName(name: unknown): string | null {
  if (typeof name !== 'string') return null;
  // Cutting may split a surrogate pair, whose first half then goes too.
  return name
    .slice(0, MAX_NAME_LENGTH)
    .replace(/[\uD800-\uDBFF]$/, '')
    .toWellFormed();
}

export type BuyerTokens = {
  check: (token: string) => Promise<Buyer | Refusal>;
  /** The buyer, if this token has lately been accepted and is still good. It verifies nothing. */
  recall: (token: string) => Buyer | undefined;
};

export async function buyerTokens(settings: ServerSettings): Promise<BuyerTokens> {
  const url = settings.SECKILL_JWKS_URL;
  const verify = url ? await byPublishedKeys(settings, url) : bySecret(settings);
  const remembered = new LRUCache<string, Buyer & { until: number }>({ max: REMEMBERED_TOKENS });

  function accept(token: string, payload: Payload | undefined): Buyer | Refusal {
    if (typeof payload?.exp !== 'number') return new Refusal('unauthenticated');
    const sub = userId.safeParse(payload.sub);
    if (!sub.success) return refuse('unauthenticated', null, 'bad_subject');
    // Checked afresh each minute, so that a token does not outlive its key's place in the published set.
    const until = Math.min(payload.exp * 1000, Date.now() + 60_000);
    const buyer = { userId: sub.data, name: displayName(payload.name), until };
    remembered.set(token, buyer);
    return buyer;
  }

  function recall(token: string): Buyer | undefined {
    const known = remembered.get(token);
    return known && Date.now() < known.until ? known : undefined;
  }

  return {
    recall,
    check: async (token) =>
      recall(token) ?? accept(token, token.length <= MAX_TOKEN_LENGTH ? await verify(token) : undefined),
  };
}
