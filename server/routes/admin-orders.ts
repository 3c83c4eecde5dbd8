import { z } from 'zod';
import { dropId, instant, pageOf, userId } from '../../core/api/fields.ts';
import { Movement, MovementType, Order, OrderStatus, Payment } from '../../core/api/orders.ts';
import { findDrop } from '../../engine/drops.ts';
import { findOrder, findOrders } from '../../engine/orders/search.ts';
import { readStatement } from '../../engine/payments/payments.ts';
import { ROWS_PER_PAGE, sendCsv } from '../http/csv.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { afterRow, ByDropId, ByRowId, ifFound } from './inputs.ts';

const access = { area: 'orders' } as const;
const time = instant.transform(Date.parse).optional();
const Period = z.object({ from: time, to: time.describe('Not included'), type: MovementType.optional() });

export function adminOrderRoutes({ engine, orders }: Parts): Route[] {
  const acting = (type: 'cancel' | 'extend', summary: string): Route =>
    route({
      method: 'post',
      path: `/api/admin/orders/:id/${type}`,
      summary,
      access,
      params: ByRowId,
      returns: Order,
      handle: ({ params, who }) => orders.add({ type, orderId: params.id, operator: who.name }),
    });

  return [
    route({
      method: 'post',
      path: '/api/admin/orders/:id/pay',
      summary: 'Report a payment. Safe to repeat. One that is late, wrong or doubled becomes a refund due',
      access,
      params: ByRowId,
      body: Payment,
      returns: Order,
      handle: ({ params, body }) => orders.add({ type: 'pay', orderId: params.id, payment: body }),
    }),
    acting('cancel', 'Cancel a live order. If it was paid, a refund is due'),
    acting('extend', 'Double the payment window, once'),

    route({
      method: 'get',
      path: '/api/admin/orders/:id',
      summary: 'An order',
      access,
      params: ByRowId,
      returns: Order,
      handle: ({ params }) => findOrder(engine, params.id),
    }),

    route({
      method: 'get',
      path: '/api/admin/orders',
      summary: 'Search orders, newest first',
      access,
      query: z.object({
        saleId: dropId.optional(),
        userId: userId.optional(),
        status: OrderStatus.optional(),
        after: afterRow,
      }),
      returns: pageOf(Order),
      handle: ({ query }) => findOrders(engine, query),
    }),

    route({
      method: 'get',
      path: '/api/admin/sales/:id/orders',
      summary: "A sale's orders, oldest first",
      access,
      params: ByDropId,
      query: z.object({ status: OrderStatus.optional(), after: afterRow }),
      returns: pageOf(Order),
      handle: ({ params, query }) =>
        ifFound(findDrop(engine, 'sale', params.id), () =>
          findOrders(engine, { ...query, saleId: params.id }, 'asc'),
        ),
    }),

    route({
      method: 'get',
      path: '/api/admin/sales/:id/orders.csv',
      summary: "All of a sale's orders, for a spreadsheet",
      access,
      params: ByDropId,
      returns: 'text/csv',
      slow: true,
      handle: ({ params: { id }, response }) =>
        ifFound(findDrop(engine, 'sale', id), () =>
          sendCsv(response, `${id}-orders.csv`, Object.keys(Order.shape), (after) =>
            findOrders(engine, { saleId: id, after }, 'asc', ROWS_PER_PAGE),
          ),
        ),
    }),

    route({
      method: 'get',
      path: '/api/admin/statement',
      summary: 'Every movement of money, oldest first',
      access,
      query: Period.extend({ after: afterRow }),
      returns: pageOf(Movement),
      handle: ({ query }) => readStatement(engine, query),
    }),

    route({
      method: 'get',
      path: '/api/admin/statement.csv',
      summary: 'The statement, for a spreadsheet',
      access,
      query: Period,
      returns: 'text/csv',
      slow: true,
      handle: ({ query, response }) =>
        sendCsv(response, 'statement.csv', Object.keys(Movement.shape), (after) =>
          readStatement(engine, { ...query, after }, ROWS_PER_PAGE),
        ),
    }),
  ];
}
