import type { Request, RequestHandler, Response } from 'express';
import type { z } from 'zod';
import type { Buyer } from '../../core/claim.ts';
import type { Refusal } from '../../core/refusal.ts';
import type { Area, Operator } from '../../core/roles.ts';
import type { Limits } from '../../core/settings.ts';
import type { Reply } from './reply.ts';

/** Anyone; a signed-in buyer within one of their limits; or an operator whose role covers an area. */
export type Access =
  'public' | { limit: keyof Limits; optional?: true } | { area: Area | 'console'; evenWithoutMysql?: true };

type Who<Of extends Access> = Of extends { optional: true }
  ? Buyer | undefined
  : Of extends { limit: string }
    ? Buyer
    : Of extends { area: string }
      ? Operator
      : undefined;

export type Call<Of extends Access, Params, Subject, Query, Body> = {
  who: Who<Of>;
  params: Params;
  /** What the route's `lookUp` found. */
  subject: Subject;
  query: Query;
  body: Body;
  /** From `Prefer: wait`, on a route that `waits`. */
  waitMs: number;

  request: Request;
  response: Response;
};

/** A value goes out as JSON with 200. A handler that streams or redirects does so on `response`, and gives undefined. */
type Answer<Value> = Value | Refusal | Reply | undefined;

/** One description of a call, which gives its checks, its handler's types and its OpenAPI entry. */
export type Route<
  Of extends Access = Access,
  Params = unknown,
  Subject = unknown,
  Query = unknown,
  Body = unknown,
  Value = unknown,
> = {
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  path: string;
  summary: string;
  access: Of;
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query>;
  headers?: z.ZodObject;
  body?: z.ZodType<Body>;
  /** The schema of a JSON answer, or the media type of another. Left out for no content. */
  returns?: z.ZodType<Value> | string;
  /** The statuses of success, where that is not just 200. */
  statuses?: number[];
  /** The most that a JSON body may have, where 64 KiB are too few. */
  bodyBytes?: number;
  /** Takes a file of up to this many bytes, as `request.body`. */
  uploadBytes?: number;
  waits?: true;
  /** May take longer than the deadline of other calls. */
  slow?: true;
  /** Ordinary middleware, which runs once the caller is known and before the body is read. */
  use?: RequestHandler[];
  /** Finds what the call is about before the token is even read. It may answer instead, which ends the call there. */
  lookUp?(params: NoInfer<Params>): Promise<Subject | Reply | Refusal>;
  /** Told of each answer to a call whose subject was found. `outcome` is `ok` or the refusal's code. */
  onAnswer?(params: NoInfer<Params>, outcome: string): void;
  /** Makes this call one that begins a journey: it stands in line at the front, which tells here of each that it sheds. */
  onShed?(params: Record<string, string>): void;
  handle(call: Call<Of, Params, Subject, Query, Body>): Promise<Answer<NoInfer<Value>>>;
};

export const route = <const Of extends Access, Params, Subject, Query, Body, Value>(
  description: Route<Of, Params, Subject, Query, Body, Value>,
): Route => description as unknown as Route;

export const nameOf = ({ method, path }: Route): string => `${method.toUpperCase()} ${path}`;
