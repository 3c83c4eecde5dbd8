import { randomBytes } from 'node:crypto';
import { type OutgoingHttpHeaders, type ServerResponse, STATUS_CODES } from 'node:http';
import type { Problem } from '../../core/api/fields.ts';
import { inEnglish } from '../../core/english.ts';
import { Refusal, type RefusalCode, refusalStatuses } from '../../core/refusal.ts';

/** Browsers ask again each time. A CDN may answer a crowd with one copy for a second. */
const SHARED = 'public, max-age=0, s-maxage=1';
/** Above this a body is kept as bytes, which all its sockets share. Node would copy a text for each. */
const LARGE_BYTES = 16 * 1024;
/** A client that has not taken a large answer by then is cut off, so that the bytes can be freed. */
const READ_WITHIN_MS = 60_000;

/** The distinct large answers that a process may be sending at one time. */
const MAX_SENDING_BYTES = 96 * 2 ** 20;
let sendingBytes = 0;

const PROCESS_TAG = randomBytes(6).toString('hex');
let requests = 0;
const ID_LENGTH = 20;

/** Unique without asking for random bytes each time, which a crowd's refusals would feel. */
export const newRequestId = (): string =>
  PROCESS_TAG + (requests++).toString(36).padStart(ID_LENGTH - PROCESS_TAG.length, '0');

/** An answer that is ready for the wire, so that one which many get is built once. */
export class Reply {
  readonly status: number;
  readonly headers: OutgoingHttpHeaders;
  /** Set if this is a refusal. */
  code: RefusalCode | undefined;
  /** Set if anyone would get this answer. The front then repeats it for as long as this is true. */
  holds: ((now: number) => boolean) | undefined;
  #body: string | Buffer;
  #readers = 0;
  /** ASCII is the same in both, and Node copies Latin-1 where it would encode UTF-8. */
  readonly #encoding: 'latin1' | 'utf8';

  constructor(status: number, value?: unknown, type = 'application/json; charset=utf-8') {
    const text = value === undefined ? '' : JSON.stringify(value);
    const bytes = Buffer.byteLength(text);
    this.status = status;
    this.#body = bytes > LARGE_BYTES && status < 400 ? Buffer.from(text) : text;
    this.#encoding = bytes === text.length ? 'latin1' : 'utf8';
    this.headers =
      value === undefined
        ? { 'cache-control': 'no-store' }
        : {
            'content-type': type,
            'content-length': bytes,
            'cache-control': 'no-store',
            'x-content-type-options': 'nosniff',
          };
  }

  /** For what is the same for everyone, so that a proxy may keep it. */
  static shared(value: unknown): Reply {
    const reply = new Reply(200, value);
    reply.headers['cache-control'] = SHARED;
    return reply;
  }

  static refusing(refusal: Refusal): Reply {
    const { code, faults, retryAfterSeconds } = refusal;
    const status = refusalStatuses[code];
    const problem: Problem = {
      status,
      title: STATUS_CODES[status] as string,
      detail: inEnglish(refusal),
      code,
      errors: faults.length > 0 ? faults : undefined,
      requestId: '0'.repeat(ID_LENGTH),
    };
    const reply = new Reply(status, problem, 'application/problem+json');
    reply.code = code;
    // The id is the last field, and each sending puts its own there.
    reply.#body = (reply.#body as string).slice(0, -ID_LENGTH - '"}'.length);
    if (status === 429 || status === 503) reply.headers['retry-after'] = String(retryAfterSeconds);
    if (status === 401) reply.headers['www-authenticate'] = 'Bearer';
    return reply;
  }

  /** Gives the reply that went out. It does nothing if the request has been answered, as it has when a download breaks off. */
  send(response: ServerResponse, requestId?: string): Reply {
    if (response.headersSent) return this;
    let body = this.#body;
    if (typeof body !== 'string') {
      if (!this.#addReader(response, body.length))
        return Reply.refusing(new Refusal('unavailable')).send(response);
    } else if (this.code) {
      body += `${(this.headers['x-request-id'] = requestId ?? newRequestId())}"}`;
    }
    response.writeHead(this.status, this.headers).end(body, this.#encoding);
    return this;
  }

  /** False if there is no room for these bytes beside those that slow readers are keeping in memory. */
  #addReader(response: ServerResponse, bytes: number): boolean {
    if (response.req.socket.destroyed) return true;
    if (this.#readers === 0 && sendingBytes > 0 && sendingBytes + bytes > MAX_SENDING_BYTES) return false;
    if (this.#readers++ === 0) sendingBytes += bytes;
    const { socket } = response.req;
    const timer = setTimeout(() => socket.destroy(), READ_WITHIN_MS).unref();
    // A response that is queued behind another does not close with their socket.
    let isDone = false;
    const done = (): void => {
      if (isDone) return;
      isDone = true;
      clearTimeout(timer);

      socket.off('close', done);
      if (--this.#readers === 0) sendingBytes -= bytes;
    };
    response.once('close', done);
    socket.setMaxListeners(0).once('close', done);
    return true;
  }
}
