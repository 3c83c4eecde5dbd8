import type { Problem } from '../../core/api/fields.ts';
import { Failure } from '../failure.ts';

export type ApiClient = <Answer>(method: string, path: string, json?: object) => Promise<Answer>;

/** Long enough to audit or delete a sale with a million orders. */
const TIMEOUT_MS = 300_000;

/** For the calls around a load, whose own cost does not matter. */
export function apiClient(url: string, token: string): ApiClient {
  return async <Answer>(method: string, path: string, json?: object): Promise<Answer> => {
    const address = new URL(path, url);
    const response = await fetch(address, {
      method,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: json && JSON.stringify(json),
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch((error: Error) => {
      const { message, code } = (error.cause ?? error) as NodeJS.ErrnoException;
      throw new Failure(`Cannot reach ${address.origin}: ${message || code}`);
    });
    if (response.status === 204) return undefined as Answer;
    const answer: unknown = await response.json().catch(() => undefined);
    if (response.ok && answer) return answer as Answer;
    const detail = (answer as Problem | undefined)?.detail ?? 'That is not an answer from Seckill.';
    throw new Failure(`${method} ${address.href} was answered with ${response.status}. ${detail}`);
  };
}
