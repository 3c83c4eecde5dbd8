// The two ways to check who signed a token. What the token claims is checked in buyer-tokens.ts, alike for both.
import { createVerifier, TokenError } from 'fast-jwt';
import type { CryptoKey, JWSHeaderParameters } from 'jose';
import type { FaultArguments } from '../../core/fault.ts';
import { Outage } from '../../core/outage.ts';
import { type Refusal, refuse } from '../../core/refusal.ts';
import type { Log } from '../../engine/log.ts';

export type Payload = Record<string, unknown>;
/** `verify` throws an outage if it cannot tell just now. */
export type Signatures = { verify(token: string): Promise<Payload | Refusal>; close?(): void };

export const badToken = (...fault: FaultArguments): Refusal => refuse('unauthenticated', null, ...fault);

export function bySecrets(secrets: string[]): Signatures {
  const verifiers = secrets.map((key) =>
    createVerifier({ key, algorithms: ['HS256'], ignoreExpiration: true, ignoreNotBefore: true }),
  );
  const { invalidAlgorithm, invalidSignature, missingSignature } = TokenError.codes;
  return {
    async verify(token): Promise<Payload | Refusal> {
      for (const verify of verifiers) {
        try {
          return verify(token) as Payload;
        } catch (error) {
          const { code } = error as TokenError;
          if (code === invalidAlgorithm || code === missingSignature)
            return badToken('token_algorithm', { algorithms: ['HS256'] });
          if (code !== invalidSignature) return badToken('token_malformed');
        }
      }
      return badToken('token_signature');
    },
  };
}

export async function byPublishedKeys(url: string, log: Log): Promise<Signatures> {
  const { compactVerify, decodeJwt, errors } = await import('jose');
  const { PublishedKeys } = await import('./published-keys.ts');
  const keys = new PublishedKeys(url, log);
  const algorithms = ['RS256', 'PS256', 'ES256', 'ES384', 'EdDSA', 'Ed25519'];

  async function keyFor(header: JWSHeaderParameters): Promise<CryptoKey> {
    const key = await keys.find(header);
    if (!key) throw new errors.JWKSNoMatchingKey();
    return key;
  }

  return {
    async verify(token): Promise<Payload | Refusal> {
      try {
        await compactVerify(token, keyFor, { algorithms });
        return decodeJwt(token);
      } catch (error) {
        if (error instanceof Outage) throw error;
        if (error instanceof errors.JOSEAlgNotAllowed) return badToken('token_algorithm', { algorithms });
        if (error instanceof errors.JWKSNoMatchingKey) return badToken('token_key');
        // jose throws a TypeError for a key that is too weak to be believed.
        const isForged = error instanceof errors.JWSSignatureVerificationFailed || error instanceof TypeError;
        return isForged ? badToken('token_signature') : badToken('token_malformed');
      }
    },
    close: () => keys.close(),
  };
}
