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

/** It ignores the declared type: `curl -d` says that it sends a form. */
export function parseBody({ body, uploadBytes }: Route): RequestHandler[] {
  if (uploadBytes) return [express.raw({ type: hasBody, limit: uploadBytes })];
  return body ? [express.json({ type: hasBody, limit: MAX_BODY_BYTES })] : [];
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
    type === 'entity.parse.failed' || type === 'charset.unsupported' ? 'bad_json' : 'bad_request',
  );
}
