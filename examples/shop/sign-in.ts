import { createHmac } from 'node:crypto';
import express, { type Request, type RequestHandler, type Router } from 'express';
import { createSigner, createVerifier } from 'fast-jwt';
import { notice, signInPage } from './pages.ts';
import type { Seckill, SeckillOptions } from './seckill.ts';

/** `site` is the origin of Seckill that the visitor came from, whose pages hold their token. */
export type Visitor = { name: string; site: string };

const MAX_NAME_LENGTH = 64;

/** Takes a visitor's word for who they are. A real shop has its own sign-in, and keeps only the redirect. */
export function signIn(
  { seckillUrl, jwtSecret }: SeckillOptions,
  seckill: Seckill,
): { routes: Router; requireVisitor: RequestHandler } {
  // A key of its own, so that a session and a buyer's token cannot pass for each other.
  const key = createHmac('sha256', jwtSecret).update('shop session').digest();
  const [sign, verify] = [createSigner({ key, expiresIn: '7d' }), createVerifier({ key })];
  const sites = [seckillUrl, seckillUrl.replace('//127.0.0.1:', '//localhost:')].map(
    (url) => new URL(url).origin,
  );

  function visitorOf(request: Request): Visitor | undefined {
    try {
      return verify(/(?:^|; )shop_session=([^;]+)/.exec(request.headers.cookie ?? '')?.[1] ?? '') as Visitor;
    } catch {
      return undefined;
    }
  }

  const routes = express.Router().all('/login', (request, response) => {
    // Whoever is at this address gets the visitor's token, so it must be Seckill or the shop itself.
    const own = `http://${request.host}`;
    const { return_to: returnTo = '/' } = request.query;
    const target = typeof returnTo === 'string' ? URL.parse(returnTo, own) : null;
    if (target?.protocol !== 'http:' || ![own, ...sites].includes(target.origin)) {
      response
        .status(400)
        .send(notice('Cannot sign in', 'This link leads to a site that the shop does not know.'));
      return;
    }
    const known = visitorOf(request);
    if (request.method !== 'POST') {
      response.send(signInPage(known?.name ?? '', MAX_NAME_LENGTH));
      return;
    }
    const typed = (request.body as { name?: unknown } | undefined)?.name;
    const name = typeof typed === 'string' ? typed.trim() : '';
    if (name === '' || name.length > MAX_NAME_LENGTH) {
      response
        .status(400)
        .send(signInPage(name, MAX_NAME_LENGTH, `Type a name of 1 to ${MAX_NAME_LENGTH} characters.`));
      return;
    }
    const toSeckill = target.origin !== own;
    // In the fragment, which browsers send to no server and put in no Referer.
    if (toSeckill) target.hash = `token=${seckill.tokenFor(name, name)}`;
    const visitor: Visitor = { name, site: toSeckill ? target.origin : (known?.site ?? seckillUrl) };
    response
      .cookie('shop_session', sign(visitor), { httpOnly: true, sameSite: 'lax' })
      .redirect(303, target.href);
  });

  const requireVisitor: RequestHandler = (request, response, next) => {
    response.locals.visitor = visitorOf(request);
    if (response.locals.visitor) next();
    else response.redirect(303, `/login?return_to=${encodeURIComponent(request.originalUrl)}`);
  };
  return { routes, requireVisitor };
}
