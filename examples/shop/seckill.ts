import { createSigner } from 'fast-jwt';
import { type Phrase, phrase } from './text.ts';

export type SeckillOptions = {
  seckillUrl: string;
  /** A key with the role `shop` is enough. */
  apiKey: string;
  jwtSecret: string;
  jwtIssuer?: string;
  jwtAudience?: string;
};

export type Kind = 'order' | 'envelope';

/** An order or a user's envelope: to a checkout they are the same. */
export type Bill = {
  kind: Kind;
  id: string;
  userId: string;
  title: Phrase;
  amountMinor: number;
  currency: string;
  status: string;
};

export type Product = { id: string; title: string; description: string | null };

type Order = Omit<Bill, 'kind' | 'title'> & { saleId: string; quantity: number };
type Envelope = Omit<Bill, 'kind' | 'title' | 'status'> & { shares: number; state: string };

/** A payment or a refund, as the call that tells Seckill of it. It is safe to repeat. */
export type Report = { path: string; body: object };

export type Answer = 'accepted' | 'refund_due' | 'unrecorded' | 'conflict';

/** By `code`, not by status: a proxy's own 404 says nothing of the order. Any other refusal may pass. */
const FINAL_REFUSALS = new Map<string | undefined, Answer>([
  ['refund_due', 'refund_due'],
  ['invalid', 'unrecorded'],
  ['too_large', 'unrecorded'],
  ['not_found', 'unrecorded'],
  ['conflict', 'conflict'],
]);

const TIMEOUT_MS = 10_000;

/** All that a shop asks of Seckill. Each call throws when Seckill gives no usable answer. */
export class Seckill {
  readonly #options: SeckillOptions;

  constructor(options: SeckillOptions) {
    this.#options = options;
  }

  tokenFor(userId: string, name: string): string {
    const { jwtSecret: key, jwtIssuer: iss, jwtAudience: aud } = this.#options;
    return createSigner({ key, iss, aud, expiresIn: '12h' })({ sub: userId, name });
  }

  /** A real shop has a catalogue of its own. This one borrows the sales. */
  async products(): Promise<Product[]> {
    const response = await this.#call('sales');
    if (!response.ok) throw new Error(`Seckill answered ${response.status}`);
    return ((await response.json()) as { items: Product[] }).items;
  }

  async product(id: string): Promise<Product | undefined> {
    const response = await this.#call(`sales/${encodeURIComponent(id)}`);
    if (response.status >= 500) throw new Error(`Seckill answered ${response.status}`);
    return response.ok ? ((await response.json()) as Product) : undefined;
  }

  /** The amount comes from here, never from the browser. */
  async bill(kind: Kind, id: string): Promise<Bill | undefined> {
    const response = await this.#call(`admin/${kind}s/${encodeURIComponent(id)}`);
    if (response.status === 404 || response.status === 400) return undefined;
    if (!response.ok) throw new Error(`Seckill answered ${response.status}`);
    if (kind === 'order') {
      const order = (await response.json()) as Order;
      // A real shop would look up the order's `sku` in its own catalogue.
      const sale = await this.#call(`sales/${order.saleId}`);
      const { title } = sale.ok ? ((await sale.json()) as { title: string }) : { title: order.saleId };
      return { ...order, kind, title: phrase(() => `${order.quantity} × ${title}`) };
    }
    const envelope = (await response.json()) as Envelope;
    return {
      ...envelope,
      kind,
      status: envelope.state,
      title: phrase((text) => text.envelopeFor(envelope.shares)),
    };
  }

  /** Asks for time to finish paying. Seckill grants it once, and a refusal is no reason to turn a payment away. */
  async extend(orderId: string, until: Date): Promise<void> {
    await this.#call(`admin/orders/${orderId}/extend`, { until });
  }

  async send({ path, body }: Report): Promise<Answer> {
    const response = await this.#call(path, body);
    if (response.ok) return 'accepted';
    const { code } = (await response.json().catch(() => ({}))) as { code?: string };
    const answer = FINAL_REFUSALS.get(code);
    if (!answer) throw new Error(`Seckill answered ${response.status}`);
    return answer;
  }

  #call(path: string, body?: object): Promise<Response> {
    return fetch(`${this.#options.seckillUrl}/api/${path}`, {
      headers: { authorization: `Bearer ${this.#options.apiKey}`, 'content-type': 'application/json' },
      signal: AbortSignal.timeout(TIMEOUT_MS),
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
  }
}
