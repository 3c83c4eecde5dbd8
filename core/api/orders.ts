import { z } from 'zod';
import { amountMinor, instant, text } from './fields.ts';

export const OrderStatus = z.enum(['unpaid', 'paid', 'confirmed', 'expired', 'cancelled']);
export type OrderStatus = z.infer<typeof OrderStatus>;

export const Order = z
  .object({
    id: z.string(),
    saleId: z.string(),
    userId: z.string(),
    quantity: z.int(),
    amountMinor: z.int(),
    currency: z.string(),
    status: OrderStatus,
    version: z.int().describe('Rises with every change to the order, not always by one'),
    createdAt: instant,
    sku: z.string().optional(),
    payBy: instant.optional(),
    checkoutUrl: z.string().optional(),
    paidAt: instant.optional(),
    reference: z.string().optional(),
  })
  .meta({ id: 'Order' });
export type Order = z.infer<typeof Order>;

export const Payment = z
  .strictObject({ reference: text(1, 128).describe("The payment's id at the shop"), amountMinor })
  .meta({ id: 'Payment' });
export type Payment = z.infer<typeof Payment>;

export const MovementType = z.enum(['payment', 'refund_due', 'share', 'envelope_refund']);

const RefundReason = z.enum(['late', 'wrong_amount', 'duplicate', 'not_payable', 'cancelled']);
export type RefundReason = z.infer<typeof RefundReason>;

/** A line of the statement, and the data of the events about money. */
export const Movement = z
  .object({
    id: z.string(),
    at: instant,
    type: MovementType,
    userId: z.string(),
    amountMinor: z.int(),
    currency: z.string(),
    saleId: z.string().optional(),
    orderId: z.string().optional(),
    envelopeId: z.string().optional(),
    shareId: z.string().optional(),
    reference: z.string().optional(),
    reason: RefundReason.optional(),
  })
  .meta({ id: 'Movement' });
export type Movement = z.infer<typeof Movement>;
