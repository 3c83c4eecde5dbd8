import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import express, { type RequestHandler, type Router } from 'express';
import expressStaticGzip from 'express-static-gzip';
import helmet from 'helmet';
import { LRUCache } from 'lru-cache';
import { accentCss } from '../core/accent.ts';
import type { Brand } from '../core/api/site.ts';
import type { Kind } from '../core/drop.ts';
import { SharedReads } from '../engine/shared-reads.ts';
import { ENVELOPE_PREVIEW, type Preview } from '../engine/storefront/previews.ts';
import { publicAddress } from './http/public-address.ts';
import { dressed } from './page-head.ts';

/** dist/web, whether this file runs from source or from dist/server. */
const BUILT = fileURLToPath(
  new URL(import.meta.url.endsWith('.ts') ? '../dist/web' : '../web', import.meta.url),
);

const BUYER_ADDRESSES = ['/', '/sales/:id', '/orders', '/envelopes', '/envelopes/:id', '/campaigns/:id'];

const CONSOLE_ADDRESSES = '/admin{/*rest}';
const WIDGET_ADDRESS = '/widget.js';
export const pageAddresses = [...BUYER_ADDRESSES, CONSOLE_ADDRESSES, WIDGET_ADDRESS];

/** Short, because a page names this release's assets; long enough for a CDN to absorb a crowd. */
const PAGE_CACHING = 'public, max-age=10';

/** What the buyer pages are told of the shop. */
type Storefront = { brand(): Brand; preview(kind: Kind, id: string): Promise<Preview | undefined> };

/** With `css`, a page may hold that one stylesheet. */
const securityHeaders = (css = ''): RequestHandler =>
  helmet({
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: ["'none'"],
        scriptSrc: ["'self'"],
        styleSrc: ["'self'", ...(css ? [`'sha256-${hash('sha256', css, 'base64')}'`] : [])],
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
  const options = { root, headers: { 'cache-control': PAGE_CACHING } };
  return (_request, response, next) => {
    response.sendFile(file, options, (error) => {
      if (error && !response.headersSent) next();
    });
  };
}

const unlessMissing = (error: NodeJS.ErrnoException): undefined => {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
};

function previewAt(path: string, storefront: Storefront): Promise<Preview | undefined> | Preview | undefined {
  const [, section, id] = path.toLowerCase().split('/');
  if (!id) return undefined;
  return section === 'campaigns'
    ? ENVELOPE_PREVIEW
    : storefront.preview(section === 'sales' ? 'sale' : 'envelope', id);
}

function sendBuyerPage(storefront: Storefront, root: string): RequestHandler {
  const files = new SharedReads(1);
  const accents = new LRUCache<string, { css: string; secure: RequestHandler }>({
    max: 2,
    memoMethod(color) {
      const css = color && accentCss(color);
      return { css, secure: securityHeaders(css) };
    },
  });
  return async (request, response, next) => {
    const page = await files.get('page', () =>
      readFile(join(root, 'buyer.html'), 'utf8').catch(unlessMissing),
    );
    if (!page) return next();
    const preview = await previewAt(request.path, storefront);
    const brand = storefront.brand();
    const { css, secure } = accents.memo(brand.accentColor ?? '');
    const html = dressed(page, { brand, css, preview, inFull: (address) => publicAddress(request, address) });
    // The front page can then ask for its slot as soon as its script has come.
    if (request.path === '/') response.set('link', '</api/slots>; rel=preload; as=fetch; crossorigin');
    secure(request, response, () => response.set('cache-control', PAGE_CACHING).send(html));
  };
}

const precompressed = (
  folder: string,
  serveStatic: { maxAge: string; immutable?: boolean },
): RequestHandler =>
  expressStaticGzip(folder, {
    enableBrotli: true,
    orderPreference: ['br'],
    index: false,
    serveStatic: { ...serveStatic, redirect: false },
  });

/** The buyer pages, the console and the widget. What is unknown, or not built, is left to the server's 404. */
export function pages(storefront: Storefront, root = BUILT): Router {
  const secure = securityHeaders();
  const assets = precompressed(join(root, 'assets'), { immutable: true, maxAge: '1y' });
  // Shops paste its address, so it has no hash, and a new release must reach their pages soon.
  const widget = precompressed(join(root, 'widget'), { maxAge: '5m' });
  const samples = express.static(join(root, 'samples'), { maxAge: '1d', redirect: false });
  return express
    .Router()
    .get(BUYER_ADDRESSES, sendBuyerPage(storefront, root))
    .get(CONSOLE_ADDRESSES, secure, sendPage('console.html', root))
    .get(WIDGET_ADDRESS, helmet.crossOriginResourcePolicy({ policy: 'cross-origin' }), widget)
    .use('/assets', secure, assets)
    .use('/samples', secure, samples);
}
