import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createSigner } from 'fast-jwt';
import type { Environment } from '../../core/settings.ts';
import { LOOPBACK } from '../../scripts/services/ports.ts';
import { Tokens } from '../tokens.ts';

/** The shop's side at its quickest: it publishes a key and accepts every webhook. */
export type Shop = {
  withWebhooks: Environment;
  withJwks: Environment;
  /** Signed with the published key. */
  tokens: Tokens;
  eventIds: Set<unknown>;
  stop(): void;
};

export async function startShop(): Promise<Shop> {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const jwks = JSON.stringify({
    keys: [{ ...publicKey.export({ format: 'jwk' }), kid: 'key-1', alg: 'RS256' }],
  });
  const eventIds = new Set<unknown>();
  const server = createServer((req, res) => {
    if (req.method === 'GET') return void res.setHeader('Content-Type', 'application/json').end(jwks);
    eventIds.add(req.headers['webhook-id']);
    res.writeHead(204).end();
  });
  await once(server.listen(0, LOOPBACK), 'listening');

  const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  const key = privateKey.export({ format: 'pem', type: 'pkcs8' });
  return {
    withWebhooks: { SECKILL_WEBHOOK_URL: `${url}/events` },
    withJwks: {
      SECKILL_JWT_SECRET: '',
      SECKILL_JWKS_URL: `${url}/jwks.json`,
      SECKILL_JWT_ISSUER: url,
      SECKILL_JWT_AUDIENCE: 'seckill',
    },
    tokens: new Tokens(
      createSigner({ key, algorithm: 'RS256', kid: 'key-1', iss: url, aud: 'seckill', expiresIn: '6h' }),
    ),
    eventIds,
    stop: () => server.close().closeAllConnections(),
  };
}
