import { z } from 'zod';
import { amountMinor, instant, text } from './fields.ts';

export const OrderStatus = z.enum(['unpaid', 'paid', 'confirmed', 'expired', 'cancelled']);
export type OrderStatus = z.infer<typeof OrderStatus>;

const MAX_METADATA_ENTRIES = 20;
const Metadata = z
  .record(text(1, 40), text(0, 255))
  .superRefine((entries, context) => {
    if (Object.keys(entries).length <= MAX_METADATA_ENTRIES) return;
    context.addIssue({ code: 'too_big', origin: 'array', maximum: MAX_METADATA_ENTRIES, input: entries });
  })
  .describe('Up to 20 texts of your own, such as an address. Buyers do not see them');

export const RefundStatus = z.enum(['due', 'done']);

export const Refund = z
  .object({
    amountMinor: z.int().describe('What is still due, or once all is done, what went back'),
    status: RefundStatus,
  })
  .meta({ id: 'Refund' });
export type Refund = z.infer<typeof Refund>;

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
    chargedMinor: z.int().optional(),
    refund: Refund.optional(),
    metadata: z.record(z.string(), z.string()).optional(),
    // An export has its columns in this order, so a new field goes last.
    source: z
      .enum(['buy', 'line', 'draw'])
      .describe('Bought outright, after a wait in line, or won in a draw'),
  })
  .meta({ id: 'Order' });
export type Order = z.infer<typeof Order>;

export const Payment = z
  .strictObject({
    reference: text(1, 128).describe("The payment's id at the shop"),
    amountMinor: amountMinor.describe('The amount of the order or envelope that was paid for'),
    chargedMinor: amountMinor.optional().describe('What the provider took, with shipping, tax and coupons'),
    paidAt: instant.optional().describe('When the buyer paid. Now by default'),
  })
  .meta({ id: 'Payment' });
export type Payment = z.infer<typeof Payment>;

export const OrderPayment = Payment.extend({ metadata: Metadata.optional() }).meta({ id: 'OrderPayment' });
export type OrderPayment = z.infer<typeof OrderPayment>;

export const Extension = z.strictObject({
  until: instant.optional().describe('Up to an hour ahead. Without it, the window is doubled'),
});

export const Cancellation = z.strictObject({
  ifStatus: OrderStatus.optional().describe(
    'The status that you saw. If it has changed since, the answer is 412',
  ),
});

export const RefundDone = z.strictObject({ reference: text(1, 128).describe("The refund's id at the shop") });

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
    refundedAt: instant.optional().describe('When a refund due was marked done'),
    refundReference: z.string().optional(),
  })
  .meta({ id: 'Movement' });
export type Movement = z.infer<typeof Movement>;

export const StatementTotal = z
  .object({
    type: MovementType,
    currency: z.string(),
    lines: z.int(),
    amountMinor: z.int(),
    refundedMinor: z.int().describe('Of refunds due, the part that is marked done'),
  })
  .meta({ id: 'StatementTotal' });
export type StatementTotal = z.infer<typeof StatementTotal>;

export const SaleName = z
  .object({ id: z.string(), title: z.string(), startsAt: instant })
  .meta({ id: 'SaleName' });
export type SaleName = z.infer<typeof SaleName>;
