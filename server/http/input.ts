import express, { type Request, type RequestHandler, type Response } from 'express';
import type { z } from 'zod';
import { explain } from '../../core/api/fields.ts';
import { Refusal } from '../../core/refusal.ts';
import type { Route } from './route.ts';

const MAX_WAIT_SECONDS = 10;
const MAX_BODY_BYTES = 64 * 1024;

export function waitMsOf({ headers: { prefer } }: Request): number {
  const seconds = prefer && /(?:^|,)\s*wait\s*=\s*"?(\d+)/i.exec(String(prefer))?.[1];
  return seconds ? Math.min(Number(seconds), MAX_WAIT_SECONDS) * 1000 : 0;
}

/** Undefined for a route that takes no body. It ignores the declared type: `curl -d` says that it sends a form. */
export function parserFor({ body, uploadBytes }: Route): RequestHandler | undefined {
  if (uploadBytes) return express.raw({ type: () => true, limit: uploadBytes });
  return body && express.json({ type: () => true, limit: MAX_BODY_BYTES });
}

export const hasBody = ({ headers }: Request): boolean =>
  Number(headers['content-length']) > 0 || 'transfer-encoding' in headers;

export function readBody(
  parser: RequestHandler,
  request: Request,
  response: Response,
): Promise<Refusal | undefined> {
  return new Promise((resolve) => {
    void parser(request, response, (error?: unknown) => {
      const { limit, message } = (error ?? {}) as { limit?: number; message?: string };
      if (limit) resolve(new Refusal('too_large', `The body may have ${limit} bytes at most.`));
      else resolve(error ? new Refusal('invalid', `body: ${message}`) : undefined);
    });
  });
}

/** The parsed value, or a refusal that names the field. */
export function checked(schema: z.ZodType, input: unknown): unknown {
  const parsed = schema.safeParse(input);
  return parsed.success ? parsed.data : new Refusal('invalid', explain(parsed.error));
}
