// The shop's own product pages, each with its sale in it. The widget is the two lines in `productPage`.
import express, { type Request, type Router } from 'express';
import { html } from './html.ts';
import { notice, page } from './pages.ts';
import type { Product, Seckill } from './seckill.ts';
import { type View, viewOf, type Visitor } from './view.ts';

/** The widget tells its page of each result, so that the shop can react in its own way. */
const SCRIPT = `
document.addEventListener('seckill:result', ({ detail: { result } }) => {
  const line = document.getElementById('ordered');
  line.hidden = result.status !== 'ordered';
  line.lastElementChild.textContent = result.order?.id ?? '';
});
`;

/** An empty token means that nobody is signed in. Without the attribute, the widget would keep a sign-in of its own. */
const productPage = (view: View, { id, title, description }: Product, site: string, token: string): string =>
  page(
    view,
    title,
    html`<p class="muted">${description ?? ''}</p>
      <script src="/product.js"></script>
      <script src="${site}/widget.js" async></script>
      <seckill-sale sale="${id}" token="${token}"></seckill-sale>
      <p id="ordered" hidden>${view.text.yourOrder} <code></code></p>`,
  );

export function products(
  seckill: Seckill,
  site: string,
  visitorOf: (request: Request) => Visitor | undefined,
): Router {
  return express
    .Router()
    .get('/product.js', (_request, response) => response.type('js').send(SCRIPT))
    .get('/products', async (request, response) => {
      const view = { ...viewOf(response), visitor: visitorOf(request) };
      const links = (await seckill.products()).map(
        ({ id, title }) => html`<p><a href="/products/${id}">${title}</a></p>`,
      );
      response.send(page(view, view.text.products, html`${links}`));
    })
    .get('/products/:id', async (request, response) => {
      const visitor = visitorOf(request);
      const view = { ...viewOf(response), visitor };
      const product = await seckill.product(request.params.id);
      if (!product) return void response.status(404).send(notice(view, 'noPage'));
      const policy = `${String(response.get('content-security-policy'))}; script-src 'self' ${site}; connect-src ${site}`;
      const token = visitor ? seckill.tokenFor(visitor.name, visitor.name) : '';
      response.set('content-security-policy', policy).send(productPage(view, product, site, token));
    });
}
