import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import express, { type ErrorRequestHandler, type RequestHandler } from 'express';
import { Accounts } from './accounts.ts';
import { checkout } from './checkout.ts';
import { accountPage, notice } from './pages.ts';
import { products } from './products.ts';
import { Reporter } from './reporter.ts';
import { Seckill, type SeckillOptions } from './seckill.ts';
import { signIn, type SignInOptions } from './sign-in.ts';
import { STYLE } from './style.ts';
import { chooseLanguage, viewOf, type VisitorView } from './view.ts';
import { webhooks } from './webhooks.ts';

export type ShopOptions = SeckillOptions &
  SignInOptions & { port: number; webhookSecret: string; accountsFile: string };

/** Anyone may sign in as anyone here, so no other site's page may reach in through a visitor's browser. */
const ownPagesOnly: RequestHandler = (request, response, next) => {
  response.set({
    'content-security-policy': "default-src 'none'; style-src 'self'; img-src data:; frame-ancestors 'none'",
    'cache-control': 'no-store',
  });
  const own = `http://${request.host}`;
  if (['127.0.0.1', 'localhost'].includes(request.hostname) && (request.headers.origin ?? own) === own)
    next();
  else response.status(403).send(notice(viewOf(response), 'fromOtherSite'));
};

const apologise: ErrorRequestHandler = (error: Error & { status?: number }, request, response, _next) => {
  console.warn(`Shop: ${request.method} ${request.path} failed. ${error.message}`);
  response.status(error.status ?? 502).send(notice(viewOf(response), 'failed'));
};

/** A shop with play money, on loopback only. It knows Seckill through the public API alone. */
export async function startShop(options: ShopOptions): Promise<{ url: string; stop(): Promise<void> }> {
  const seckill = new Seckill(options);
  const accounts = new Accounts(options.accountsFile);
  const reporter = new Reporter(seckill, accounts);
  const { routes, requireVisitor, visitorOf } = signIn(options, seckill);

  const server = express()
    .use(chooseLanguage)
    .use(webhooks(options.webhookSecret, accounts, reporter))
    .use(ownPagesOnly, express.urlencoded(), routes)
    .get('/style.css', (_request, response) => response.type('css').send(STYLE))
    .use(products(seckill, options.sites[0], visitorOf))
    .use('/checkout', requireVisitor, checkout(seckill, accounts, reporter))
    .get('/', requireVisitor, (_request, response) => {
      const view = viewOf<VisitorView>(response);
      response.send(accountPage(view, accounts.of(view.visitor.name)));
    })
    .use((_request, response) => response.status(404).send(notice(viewOf(response), 'noPage')))
    .use(apologise)
    .listen(options.port, '127.0.0.1');
  await once(server, 'listening');
  reporter.start();

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async stop() {
      reporter.stop();
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
