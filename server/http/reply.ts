import { type OutgoingHttpHeaders, type ServerResponse, STATUS_CODES } from 'node:http';
import { Refusal, type RefusalCode, refusals } from '../../core/refusal.ts';

/** Browsers ask again each time. A CDN may answer a crowd with one copy for a second. */
const SHARED = 'public, max-age=0, s-maxage=1';

/** An answer that is ready for the wire, so that one which many get is built once. */
export class Reply {
  readonly status: number;
  readonly headers: OutgoingHttpHeaders;
  /** Set if this is a refusal. */
  code: RefusalCode | undefined;
  readonly #body: string;

  constructor(status: number, value: unknown, type = 'application/json; charset=utf-8') {
    this.status = status;
    this.#body = value === undefined ? '' : JSON.stringify(value);
    this.headers =
      value === undefined
        ? { 'cache-control': 'no-store' }
        : {
            'content-type': type,
            'content-length': Buffer.byteLength(this.#body),
            'cache-control': 'no-store',
            'x-content-type-options': 'nosniff',
          };
  }

  /** A plain value is a 200. */
  static of(answer: unknown): Reply {
    if (answer instanceof Reply) return answer;
    return answer instanceof Refusal ? Reply.refusing(answer) : new Reply(200, answer);
  }

  /** For what is the same for everyone. */
  static shared(value: unknown): Reply {
    const reply = new Reply(200, value);
    reply.headers['cache-control'] = SHARED;
    return reply;
  }

  static refusing({ code, detail, retryAfterSeconds }: Refusal): Reply {
    const [status] = refusals[code];
    const reply = new Reply(
      status,
      { status, title: STATUS_CODES[status], detail, code },
      'application/problem+json',
    );
    reply.code = code;
    if (status === 429 || status === 503) reply.headers['retry-after'] = String(retryAfterSeconds);
    if (status === 401) reply.headers['www-authenticate'] = 'Bearer';
    return reply;
  }

  /** Does nothing if the request has been answered, as it has when a download breaks off. */
  send(response: ServerResponse): void {
    if (response.headersSent) return;
    // ASCII is the same in both, and Node copies Latin-1 where it would encode UTF-8.
    const encoding = this.headers['content-length'] === this.#body.length ? 'latin1' : 'utf8';
    response.writeHead(this.status, this.headers).end(this.#body, encoding);
  }
}
