import { createHmac } from 'node:crypto';
import express, { type Request, type RequestHandler, type Router } from 'express';
import { createSigner, createVerifier } from 'fast-jwt';
import { MAX_NAME_LENGTH, notice, signInPage } from './pages.ts';
import type { Seckill } from './seckill.ts';
import { cookieOf, viewOf, type Visitor } from './view.ts';

export type SignInOptions = {
  jwtSecret: string;
  /** The origins at which browsers reach Seckill. A visitor who came from none is sent to the first. */
  sites: [string, ...string[]];
};

const SESSION = 'shop_session';

/** Takes a visitor's word for who they are. A real shop has its own sign-in, and keeps only the redirects. */
export function signIn(
  { sites, jwtSecret }: SignInOptions,
  seckill: Seckill,
): { routes: Router; requireVisitor: RequestHandler; visitorOf: (request: Request) => Visitor | undefined } {
  // A key of its own, so that a session and a buyer's token cannot pass for each other.
  const key = createHmac('sha256', jwtSecret).update('shop session').digest();
  const [sign, verify] = [createSigner({ key, expiresIn: '7d' }), createVerifier({ key })];

  function visitorOf(request: Request): Visitor | undefined {
    try {
      return verify(cookieOf(request, SESSION) ?? '') as Visitor;
    } catch {
      return undefined;
    }
  }

  /** Whoever is at this address may get the visitor's token, so it must be Seckill or the shop itself. */
  function wayBack(request: Request): URL | undefined {
    const own = `http://${request.host}`;
    const { return_to: returnTo = '/' } = request.query;
    const target = typeof returnTo === 'string' ? URL.parse(returnTo, own) : null;
    return target?.protocol.startsWith('http') && [own, ...sites].includes(target.origin)
      ? target
      : undefined;
  }

  const login: RequestHandler = (request, response) => {
    const view = viewOf(response);
    const target = wayBack(request);
    if (!target) return void response.status(400).send(notice(view, 'toOtherSite'));
    const known = visitorOf(request);
    if (request.method !== 'POST') return void response.send(signInPage(view, known?.name ?? ''));

    const typed = (request.body as { name?: unknown } | undefined)?.name;
    const name = typeof typed === 'string' ? typed.trim() : '';
    if (name === '' || name.length > MAX_NAME_LENGTH)
      return void response.status(400).send(signInPage(view, name, true));
    const toSeckill = sites.includes(target.origin);
    // In the fragment, which browsers send to no server and put in no Referer.
    if (toSeckill) target.hash = `token=${seckill.tokenFor(name, name)}`;
    const visitor: Visitor = { name, site: toSeckill ? target.origin : (known?.site ?? sites[0]) };
    response.cookie(SESSION, sign(visitor), { httpOnly: true, sameSite: 'lax' }).redirect(303, target.href);
  };

  /** Seckill's pages come by here when a buyer signs out, or the next person at the device could open their checkout. */
  const logout: RequestHandler = (request, response) =>
    response.clearCookie(SESSION).redirect(303, wayBack(request)?.href ?? '/');

  const requireVisitor: RequestHandler = (request, response, next) => {
    const view = viewOf(response);
    view.visitor = visitorOf(request);
    if (view.visitor) next();
    else response.redirect(303, `/login?return_to=${encodeURIComponent(request.originalUrl)}`);
  };
  return { routes: express.Router().all('/login', login).get('/logout', logout), requireVisitor, visitorOf };
}
