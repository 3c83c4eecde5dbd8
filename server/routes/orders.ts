import { z } from 'zod';
import { pageOf } from '../../core/api/fields.ts';
import { Order } from '../../core/api/orders.ts';
import { findOwnOrder, findOwnOrders } from '../../engine/orders/search.ts';
import { route, type Route } from '../http/route.ts';
import type { Parts } from '../parts.ts';
import { afterRow, ByRowId } from './inputs.ts';

export const orderRoutes = ({ engine, orders }: Parts): Route[] => [
  route({
    method: 'get',
    path: '/api/orders',
    summary: 'Your orders, newest first',
    access: { limit: 'read' },
    query: z.object({ after: afterRow }),
    returns: pageOf(Order),
    handle: ({ who, query }) => findOwnOrders(engine, who.userId, query.after),
  }),

  route({
    method: 'get',
    path: '/api/orders/:id',
    summary: 'One of your orders',
    access: { limit: 'read' },
    params: ByRowId,
    returns: Order,
    handle: ({ who, params }) => findOwnOrder(engine, who.userId, params.id),
  }),

  route({
    method: 'post',
    path: '/api/orders/:id/cancel',
    summary: 'Cancel your unpaid order',
    access: { limit: 'write' },
    params: ByRowId,
    returns: Order,
    handle: ({ who, params }) => orders.add({ type: 'withdraw', orderId: params.id, userId: who.userId }),
  }),
];
