import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import express, { type RequestHandler, type Router } from 'express';
import expressStaticGzip from 'express-static-gzip';
import helmet from 'helmet';

/** dist/web, whether this file runs from source or from dist/server. */
const BUILT = fileURLToPath(
  new URL(import.meta.url.endsWith('.ts') ? '../dist/web' : '../web', import.meta.url),
);

const BUYER_ADDRESSES = ['/', '/sales/:id', '/orders', '/envelopes', '/envelopes/:id', '/campaigns/:id'];

const CONSOLE_ADDRESSES = '/admin{/*rest}';
export const pageAddresses = [...BUYER_ADDRESSES, CONSOLE_ADDRESSES];

const securityHeaders = (): RequestHandler =>
  helmet({
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: ["'none'"],
        scriptSrc: ["'self'"],
        styleSrc: ["'self'"],
        connectSrc: ["'self'"],
        // A sale's picture lives wherever the operator keeps it.
        imgSrc: ["'self'", 'data:', 'https:', 'http:'],
        baseUri: ["'none'"],
        formAction: ["'none'"],
        frameAncestors: ["'none'"],
      },
    },
    xFrameOptions: { action: 'deny' },
    // Whoever terminates TLS decides this: it binds the whole domain, for months.
    strictTransportSecurity: false,
  });

function sendPage(file: string, root: string): RequestHandler {
  // Short, because the page names this release's assets; long enough for a CDN to absorb a crowd.
  const options = { root, maxAge: '10s' };
  return (_request, response, next) => {
    response.sendFile(file, options, (error) => {
      if (error && !response.headersSent) next();
    });
  };
}

/** The buyer pages and the console. What is unknown, or not built, is left to the server's 404. */
export function pages(root = BUILT): Router {
  const secure = securityHeaders();
  const assets = expressStaticGzip(join(root, 'assets'), {
    enableBrotli: true,
    orderPreference: ['br'],
    index: false,
    serveStatic: { immutable: true, maxAge: '1y', redirect: false },
  });
  const samples = express.static(join(root, 'samples'), { maxAge: '1d', redirect: false });
  return express
    .Router()
    .get(BUYER_ADDRESSES, secure, sendPage('buyer.html', root))
    .get(CONSOLE_ADDRESSES, secure, sendPage('console.html', root))
    .use('/assets', secure, assets)
    .use('/samples', secure, samples);
}
