import { dirname } from 'node:path';
import { createRequire } from 'node:module';
import express, { type Router } from 'express';
import helmet from 'helmet';
import type { Route } from './http/route.ts';

const PAGE = `<!doctype html>
<html lang="en">
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>Seckill API</title>
  <link rel="icon" href="/docs/favicon-32x32.png">
  <link rel="stylesheet" href="/docs/swagger-ui.css">
  <div id="api"></div>
  <script src="/docs/swagger-ui-bundle.js"></script>
  <script src="/docs/start.js"></script>
</html>`;
const START = `SwaggerUIBundle({ url: '/openapi.json', dom_id: '#api', validatorUrl: null });`;
const FILES = ['swagger-ui.css', 'swagger-ui-bundle.js', 'favicon-32x32.png'];

export const docsAddresses = ['/openapi.json', '/docs'];

/** `/openapi.json`, and `/docs`, which needs nothing from the internet. */
export function apiDocs(routes: Route[]): Router {
  const root = dirname(createRequire(import.meta.url).resolve('swagger-ui-dist/package.json'));
  const secure = helmet({
    contentSecurityPolicy: { directives: { upgradeInsecureRequests: null } },
    strictTransportSecurity: false,
  });
  let document: Promise<string> | undefined;

  const router = express
    .Router()
    .get('/openapi.json', async (_request, response) => {
      document ??= import('./openapi.ts').then(({ openApiOf }) => JSON.stringify(openApiOf(routes)));
      response.type('json').send(await document);
    })
    .get('/docs', secure, (_request, response) => void response.type('html').send(PAGE))
    .get('/docs/start.js', (_request, response) => void response.type('js').send(START));
  for (const file of FILES)
    router.get(`/docs/${file}`, (_request, response) => response.sendFile(file, { root, maxAge: '1d' }));
  return router;
}
