import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 10_000;

/**
 * HTTP calls with one bearer token, each giving `{ status, headers, body }`. A body that is a string or bytes
 * is sent as it is, and any other as JSON. An answer in JSON is parsed; any other is text.
 * A `patient` client tries again after a 503, which a server on a starved machine may rightly give.
 */
export function clientOf(baseUrl, token?, { patient = false } = {}) {
  async function call(...request) {
    const deadline = Date.now() + (patient ? PATIENCE_MS : 0);
    for (; ; await sleep(100)) {
      const answer = await callOnce(...request);
      if (answer.status !== 503 || Date.now() >= deadline) return answer;
    }
  }

  async function callOnce(method, path, body?, headers = {}) {
    const isRaw = body === undefined || typeof body === 'string' || body instanceof Uint8Array;
    const sent = new Headers(token && { authorization: `Bearer ${token}` });
    if (body !== undefined && !(body instanceof Uint8Array)) sent.set('content-type', 'application/json');
    // A server that stops would wait a second for a connection that is kept alive.
    if (patient) sent.set('connection', 'close');
    for (const [name, value] of Object.entries(headers)) sent.set(name, value);
    const response = await fetch(new URL(path, baseUrl), {
      method,
      headers: sent,
      body: isRaw ? body : JSON.stringify(body),
      redirect: 'manual',
    });
    // Unlike response.text(), this keeps a byte-order mark.
    const text = Buffer.from(await response.arrayBuffer()).toString();
    const isJson = text !== '' && /json/.test(response.headers.get('content-type') ?? '');
    return {
      status: response.status,
      headers: Object.fromEntries(response.headers),
      body: isJson ? JSON.parse(text) : text,
    };
  }

  /** Asks for a path and posts it, waiting for the final result. Gives the last answer, a refusal included. */
  async function claimAt(drop, body?, { wait = 10 } = {}) {
    const path = await call('POST', `${drop}/path`);
    if (path.status !== 200) return path;
    return call('POST', path.body.path, body, wait ? { prefer: `wait=${wait}` } : {});
  }

  return {
    token,
    call,
    get: (path, headers?) => call('GET', path, undefined, headers),
    post: (path, body?, headers?) => call('POST', path, body, headers),
    put: (path, body?, headers?) => call('PUT', path, body, headers),
    patch: (path, body?, headers?) => call('PATCH', path, body, headers),
    delete: (path, headers?) => call('DELETE', path, undefined, headers),
    buy: (saleId, body?, options?) => claimAt(`/api/sales/${saleId}`, body, options),
    claim: (envelopeId, options?) => claimAt(`/api/envelopes/${envelopeId}`, undefined, options),
  };
}
