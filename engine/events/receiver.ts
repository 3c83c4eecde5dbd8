import { createRequire } from 'node:module';
import { Webhook } from 'standardwebhooks';
import { Agent, request } from 'undici';
import { splitLogin } from '../../core/login.ts';
import type { EngineSettings } from '../../core/settings.ts';
import type { EventRow } from '../../db/events.ts';

/** The least that Standard Webhooks recommends. */
const TIMEOUT_MS = 15_000;

const { version } = createRequire(import.meta.url)('#package') as { version: string };

/** Why the shop did not take an event. `status` and `retryAfterMs` are there if it answered with them. */
export type Failure = { error: string; status?: number; retryAfterMs?: number };

/** The header has either seconds or a date. */
function retryAfterMsOf(header: string): number | undefined {
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms > 0 ? ms : undefined;
}

/** The shop's end of the webhooks, spoken to as Standard Webhooks has it. */
export class Receiver {
  readonly #url: URL;
  readonly #headers: Record<string, string>;
  readonly #signers: Webhook[];
  readonly #agent = new Agent();

  constructor(address: string, settings: EngineSettings) {
    const { url, headers } = splitLogin(address);
    this.#url = url;
    this.#headers = { ...headers, 'content-type': 'application/json', 'user-agent': `Seckill/${version}` };
    this.#signers = [settings.SECKILL_WEBHOOK_SECRET, settings.SECKILL_WEBHOOK_PREVIOUS_SECRET].flatMap(
      (secret) => (secret ? new Webhook(secret) : []),
    );
  }

  async post({ id, body }: EventRow): Promise<Failure | undefined> {
    const now = new Date();
    const headers = {
      ...this.#headers,
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': this.#signers.map((signer) => signer.sign(id, now, body)).join(' '),
    };
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(new Error(`No answer in ${TIMEOUT_MS / 1000} s`)), TIMEOUT_MS);
    try {
      const response = await request(this.#url, {
        method: 'POST',
        body,
        headers,
        dispatcher: this.#agent,
        signal: late.signal,
      });
      await response.body.dump();
      const {
        statusCode: status,
        headers: { 'retry-after': retryAfter = '' },
      } = response;
      if (status < 300) return undefined;
      return { error: `HTTP ${status}`, status, retryAfterMs: retryAfterMsOf(String(retryAfter).trim()) };
    } catch (cause) {
      const { message, code } = cause as NodeJS.ErrnoException;
      return { error: message || String(code) };
    } finally {
      clearTimeout(timer);
    }
  }

  close(): Promise<void> {
    return this.#agent.destroy();
  }
}
