// The textbook flash sale, which the product is measured against: every step is taken once per request.
import { randomUUID } from 'node:crypto';
import express, { type NextFunction, type Request, type Response } from 'express';
import { createVerifier } from 'fast-jwt';
import { RateLimiterRedis, RateLimiterRes } from 'rate-limiter-flexible';
import { type OrderMessage, openStores, QUEUE, resultKey } from './stores.ts';

type Sale = { priceMinor: number; currency: string; stock: number; startsAt: string; endsAt: string };
type SaleRequest = Request<{ id: string; code?: string }>;
type BuyerResponse = Response<unknown, { userId: string }>;

const { db, redis, channel } = await openStores();
const verifyToken = createVerifier({ key: process.env.SECKILL_JWT_SECRET ?? '', algorithms: ['HS256'] });
const sales = new Map<string, Sale>();
const soldOut = new Set<string>();

function refuse(res: Response, status: number, code: string): void {
  res.status(status).json({ status, code });
}

function signIn(req: SaleRequest, res: BuyerResponse, next: NextFunction): void {
  try {
    res.locals.userId = verifyToken(req.headers.authorization?.slice('Bearer '.length) ?? '').sub;
  } catch {
    return refuse(res, 401, 'unauthenticated');
  }
  next();
}

function limit(keyPrefix: string, points: number): typeof signIn {
  const limiter = new RateLimiterRedis({ storeClient: redis, keyPrefix, points, duration: 5 });
  return (req, res, next) => {
    limiter.consume(res.locals.userId ?? req.ip).then(
      () => next(),
      (refusal: unknown) =>
        refusal instanceof RateLimiterRes
          ? refuse(
              res.set('Retry-After', String(Math.ceil(refusal.msBeforeNext / 1000))),
              429,
              'rate_limited',
            )
          : next(refusal),
    );
  };
}

/** Decided from memory alone, so that a sold-out crowd costs as little as it can. */
function requireOpen(req: SaleRequest, res: Response, next: NextFunction): void {
  const sale = sales.get(req.params.id);
  if (!sale) return refuse(res, 404, 'not_found');
  if (soldOut.has(req.params.id)) return refuse(res, 409, 'sold_out');
  if (Date.now() < Date.parse(sale.startsAt)) return refuse(res, 409, 'not_started');
  if (Date.now() >= Date.parse(sale.endsAt)) return refuse(res, 409, 'ended');
  next();
}

function publish(order: OrderMessage): Promise<void> {
  return new Promise((resolve, reject) => {
    const content = Buffer.from(JSON.stringify(order));
    channel.sendToQueue(QUEUE, content, { persistent: true }, (error) => (error ? reject(error) : resolve()));
  });
}

async function preload(req: SaleRequest, res: Response): Promise<void> {
  if (req.headers.authorization !== `Bearer ${process.env.SECKILL_ADMIN_TOKEN}`) {
    return refuse(res, 401, 'unauthenticated');
  }
  const { id } = req.params;
  const sale = req.body as Sale;
  await db('drops').insert({ id: `sale:${id}`, stock: sale.stock, remaining: sale.stock });
  await redis.mset(`sale:${id}`, JSON.stringify({ id, ...sale }), `stock:${id}`, sale.stock);
  sales.set(id, sale);
  res.status(201).json(sale);
}

async function details(req: SaleRequest, res: Response): Promise<void> {
  const [sale, stock] = await redis.mget(`sale:${req.params.id}`, `stock:${req.params.id}`);
  if (!sale) return refuse(res, 404, 'not_found');
  res.json({ ...JSON.parse(sale), remaining: Math.max(0, Number(stock)) });
}

async function issuePath(req: SaleRequest, res: BuyerResponse): Promise<void> {
  const code = randomUUID();
  await redis.set(`code:${req.params.id}:${res.locals.userId}`, code, 'EX', 60);
  res.json({ path: `/api/sales/${req.params.id}/buy/${code}`, expiresAt: new Date(Date.now() + 60_000) });
}

async function buy(req: SaleRequest, res: BuyerResponse): Promise<void> {
  const { id: saleId, code } = req.params;
  const { userId } = res.locals;
  if ((await redis.get(`code:${saleId}:${userId}`)) !== code) return refuse(res, 403, 'bad_path');

  const queued = { status: 'queued', ticketId: randomUUID() };
  const earlier = await redis.set(resultKey(saleId, userId), JSON.stringify(queued), 'NX', 'GET');
  if (earlier) return void res.type('json').send(earlier);
  if ((await redis.decr(`stock:${saleId}`)) < 0) {
    soldOut.add(saleId);
    await redis.del(resultKey(saleId, userId));
    return refuse(res, 409, 'sold_out');
  }
  const { priceMinor, currency } = sales.get(saleId) as Sale;
  await publish({ id: queued.ticketId, saleId, userId, priceMinor, currency });
  res.status(202).json(queued);
}

async function result(req: SaleRequest, res: BuyerResponse): Promise<void> {
  const stored = await redis.get(resultKey(req.params.id, res.locals.userId));
  res.type('json').send(stored ?? '{"status":"none"}');
}

const server = express()
  .use(express.json())
  .get('/api/time', (_req, res) => void res.json({ now: new Date() }))
  .put('/api/admin/sales/:id', preload)
  // Reads are limited by address, and the whole crowd comes from one: the call is made but never refuses.
  .get('/api/sales/:id', limit('read', 1e9), details)
  .post('/api/sales/:id/path', signIn, limit('path', 10), requireOpen, issuePath)
  .post('/api/sales/:id/buy/:code', signIn, limit('buy', 10), requireOpen, buy)
  .get('/api/sales/:id/result', signIn, limit('result', 50), result)
  .listen(Number(process.env.PORT), '127.0.0.1', 65_535);
server.keepAliveTimeout = 65_000;
