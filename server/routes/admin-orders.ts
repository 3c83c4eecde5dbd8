import { z } from 'zod';
import { dropId, instant, pageOf, text, userId } from '../../core/api/fields.ts';
import {
  Cancellation,
  Extension,
  Movement,
  MovementType,
  Order,
  OrderPayment,
  OrderStatus,
  RefundDone,
  RefundStatus,
  SaleName,
  StatementTotal,
} from '../../core/api/orders.ts';
import { findDrop } from '../../engine/drops.ts';
import { findOrder, findOrders, findSalesNamed } from '../../engine/orders/search.ts';
import { readStatement, sumStatement } from '../../engine/payments/payments.ts';
import { forPeople, type Layout, ROWS_PER_PAGE, sendCsv } from '../http/csv.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { afterDrop, afterRow, ByDropId, ByRowId, exportZone, ifFound } from './inputs.ts';

const access = { area: 'orders' } as const;
const time = instant.transform(Date.parse).optional();
const Period = z.object({ from: time, to: time.describe('Not included'), type: MovementType.optional() });

const orderLayout: Layout<Order> = {
  columns: Object.keys(Order.shape).flatMap((name) =>
    name === 'refund' ? ['refundMinor', 'refundStatus'] : name,
  ),
  rowOf: ({ refund, metadata, ...order }) => ({
    ...order,
    refundMinor: refund?.amountMinor,
    refundStatus: refund?.status,
    metadata: metadata && JSON.stringify(metadata),
  }),
};
const statementLayout: Layout<Movement> = { columns: Object.keys(Movement.shape) };

export function adminOrderRoutes({ engine, orders, refunds, fewExports }: Parts): Route[] {
  return [
    route({
      method: 'post',
      path: '/api/admin/orders/:id/pay',
      summary: 'Report a payment. Safe to repeat. One that cannot be accepted becomes a refund due',
      access,
      params: ByRowId,
      body: OrderPayment,
      returns: Order,
      handle: ({ params, body }) => orders.add({ type: 'pay', orderId: params.id, payment: body }),
    }),

    route({
      method: 'post',
      path: '/api/admin/orders/:id/cancel',
      summary: 'Cancel a live order. If it was paid, a refund is due',
      access,
      params: ByRowId,
      body: Cancellation,
      returns: Order,
      handle: ({ params, who, body }) =>
        orders.add({ type: 'cancel', orderId: params.id, operator: who.name, ...body }),
    }),

    route({
      method: 'post',
      path: '/api/admin/orders/:id/extend',
      summary: 'Give more time to pay, once',
      access,
      params: ByRowId,
      body: Extension,
      returns: Order,
      handle: ({ params, who, body }) =>
        orders.add({ type: 'extend', orderId: params.id, operator: who.name, ...body }),
    }),

    route({
      method: 'get',
      path: '/api/admin/refunds',
      summary: 'Payments that must go back, oldest first',
      access,
      query: Period.omit({ type: true }).extend({ status: RefundStatus.optional(), after: afterRow }),
      returns: pageOf(Movement),
      handle: ({ query }) => readStatement(engine, { ...query, type: 'refund_due' }),
    }),

    route({
      method: 'post',
      path: '/api/admin/refunds/:id/done',
      summary: 'Report that a refund due has been made. Safe to repeat',
      access,
      params: ByRowId,
      body: RefundDone,
      returns: Movement,
      handle: ({ params, who, body }) =>
        refunds.add({ id: params.id, reference: body.reference, operator: who.name }),
    }),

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
      path: '/api/admin/sale-names',
      summary: 'The sale of an id, or else the sales with claims that match some words, latest start first',
      access,
      query: z.object({
        words: text(1, 200).describe('Part of a title, id, SKU or group'),
        after: afterDrop,
      }),
      returns: pageOf(SaleName),
      handle: ({ query }) => findSalesNamed(engine, query.words, query.after),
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
      summary: "A sale's orders, for a spreadsheet",
      access,
      params: ByDropId,
      query: z.object({ userId: userId.optional(), status: OrderStatus.optional(), timeZone: exportZone }),
      returns: 'text/csv',
      slow: true,
      use: [fewExports],
      handle: ({ params: { id }, query: { timeZone, ...filter }, response }) =>
        ifFound(findDrop(engine, 'sale', id), () =>
          sendCsv(response, `${id}-orders.csv`, forPeople(orderLayout, timeZone), (after) =>
            findOrders(engine, { ...filter, saleId: id, after }, 'asc', ROWS_PER_PAGE),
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
      path: '/api/admin/statement/totals',
      summary:
        'The statement added up by type and currency. Each page covers 100,000 lines: add the pages together',
      access,
      query: Period.extend({ after: afterRow }),
      returns: pageOf(StatementTotal),
      handle: ({ query }) => sumStatement(engine, query),
    }),

    route({
      method: 'get',
      path: '/api/admin/statement.csv',
      summary: 'The statement, for a spreadsheet',
      access,
      query: Period.extend({
        status: RefundStatus.optional().describe('Only refunds, and only those that are due or done'),
        timeZone: exportZone,
      }),
      returns: 'text/csv',
      slow: true,
      use: [fewExports],
      handle: ({ query: { timeZone, ...filter }, response }) =>
        sendCsv(response, 'statement.csv', forPeople(statementLayout, timeZone), (after) =>
          readStatement(engine, { ...filter, after }, ROWS_PER_PAGE),
        ),
    }),
  ];
}
