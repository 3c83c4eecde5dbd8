// The ceiling: node:http giving a buyer's usual answers with no work behind them. It has one sale at a time.
import { createServer, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';

const at = new Date().toISOString();
const path = JSON.stringify({ path: `/api/sales/bare/buy/${'c'.repeat(56)}`, expiresAt: at });
const soldOut = JSON.stringify({
  status: 409,
  title: 'Conflict',
  detail: 'None are left.',
  code: 'sold_out',
});
const order = { id: 'o'.repeat(21), saleId: 'bare', userId: 'buyer-1', quantity: 1, amountMinor: 1990 };
const ordered = JSON.stringify({
  status: 'ordered',
  order: { ...order, currency: 'CNY', status: 'confirmed', version: 1, createdAt: at },
});

let details = '{}';
let remaining = 0;

function answer(res: ServerResponse, status: number, body: string): void {
  res.writeHead(status, { 'Content-Type': 'application/json', 'Content-Length': body.length }).end(body);
}

function preload(res: ServerResponse, sale: unknown): void {
  details = JSON.stringify(sale);
  remaining = (sale as { stock: number }).stock;
  answer(res, 201, details);
}

createServer({ keepAliveTimeout: 65_000 }, (req, res) => {
  if (req.method === 'GET') return answer(res, 200, details);
  if (req.method === 'PUT') return void json(req).then((sale) => preload(res, sale));
  if (remaining === 0) return answer(res, 409, soldOut);
  if (req.url?.endsWith('/path')) return answer(res, 200, path);
  remaining -= 1;
  answer(res, 200, ordered);
}).listen(Number(process.env.PORT), '127.0.0.1', 65_535);

process.once('SIGTERM', () => process.exit());
