import { isAscii, isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import express, { type Request, type RequestHandler } from 'express';
import { type Refusal, refuse } from '../../core/refusal.ts';
import type { Route } from './route.ts';

const MAX_WAIT_SECONDS = 10;
const MAX_BODY_BYTES = 64 * 1024;

export function waitMsOf({ headers: { prefer } }: Request): number {
  const seconds = prefer && /(?:^|,)\s*wait\s*=\s*"?(\d+)/i.exec(String(prefer))?.[1];
  return seconds ? Math.min(Number(seconds), MAX_WAIT_SECONDS) * 1000 : 0;
}

/** The parsers would wait for the end of a body that is declared as empty, which most calls of a crowd are. */
const hasBody = ({ headers }: IncomingMessage): boolean =>
  Number(headers['content-length']) > 0 || 'transfer-encoding' in headers;

/**
 * JSON is Unicode. Some clients label it `ISO-8859-1` whatever they send, so under another label only ASCII is
 * certain. Bytes that a decoder would replace are refused: two user ids could otherwise become one.
 */
function verifyCharset(_request: unknown, _response: unknown, bytes: Buffer, charset: string): void {
  const isSound = /^utf-?8$/.test(charset) ? isUtf8(bytes) : /^utf-?(16|32)/.test(charset) || isAscii(bytes);
  if (!isSound) throw new Error('The body is not in UTF-8');
}

function parseJson(request: Request): Refusal | undefined {
  try {
    request.body = request.body ? JSON.parse(request.body) : {};
  } catch {
    request.body = null;
  }
  return request.body instanceof Object ? undefined : refuse('invalid', null, 'bad_json');
}

function readJson(limit: number): RequestHandler {
  // `express.json` refuses every label that does not begin with "utf-", even `utf8`.
  const readText = express.text({ type: () => true, limit, verify: verifyCharset });
  return (request, response, next) =>
    hasBody(request)
      ? readText(request, response, (error?: unknown) => next(error ?? parseJson(request)))
      : next();
}

/** It ignores the declared type: `curl -d` says that it sends a form. */
export function parseBody({ body, bodyBytes = MAX_BODY_BYTES, uploadBytes }: Route): RequestHandler[] {
  if (uploadBytes) return [express.raw({ type: hasBody, limit: uploadBytes })];
  return body ? [readJson(bodyBytes)] : [];
}

/** Express and its parsers give an error a status of 4xx when the request is to blame. */
export function refusalOfBadRequest(error: unknown): Refusal | undefined {
  const { status = 500, type, limit } = Object(error) as { status?: number; type?: string; limit?: number };
  if (status >= 500) return undefined;
  if (type === 'entity.too.large')
    return refuse('too_large', null, 'body_too_large', { maxBytes: limit as number });
  return refuse(
    'invalid',
    null,
    type === 'entity.verify.failed' || type === 'charset.unsupported' ? 'bad_json' : 'bad_request',
  );
}
