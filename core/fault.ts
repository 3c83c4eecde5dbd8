import type { OrderStatus, RefundReason } from './api/orders.ts';

type None = Record<string, never>;
/** With a `currency` the bound is an amount in its minor units. With a `unit` it bounds a length. */
type Measure = { currency?: string; unit?: 'characters' | 'items' };

/** Every cause that a refusal can name, with the figures that it takes to put it into words. */
export type FaultParams = {
  // The form of a request
  required: None;
  unknown_field: None;
  wrong_type: { expected: string };
  too_small: { minimum: number } & Measure;
  too_big: { maximum: number } & Measure;
  not_one_of: { values: string[] };
  bad_value: None;
  bad_json: None;
  bad_request: None;
  body_too_large: { maxBytes: number };
  bad_id: None;
  bad_row_id: None;
  bad_cursor: None;
  bad_unicode: None;
  bad_time: None;
  bad_year: None;
  bad_time_zone: None;
  bad_currency: None;
  bad_image_url: None;
  bad_color: None;
  no_such: { kind: string };
  id_taken: None;

  // Who is calling
  token_too_large: { maxBytes: number };
  token_malformed: None;
  token_algorithm: { algorithms: string[] };
  token_key: None;
  token_signature: None;
  token_issuer: { expected: string };
  token_audience: { expected: string };
  token_without_expiry: None;
  token_expired: None;
  token_not_yet_valid: None;
  bad_subject: None;
  role_may_not: { role: string };
  bad_key_name: { reserved: string };
  key_name_taken: { name: string };
  no_such_key: { name: string };
  too_many_streams: None;

  // Sales and orders
  not_after_start: None;
  after_start: None;
  below_taken: { minimum: number };
  fixed_by_claims: None;
  fixed_by_draw: None;
  has_claims: None;
  being_removed: None;
  queue_unknown: None;
  no_waiting_list: None;
  not_sold_out: None;
  order_status: { status: OrderStatus };
  must_refund: { reason: RefundReason };
  price_is: { priceMinor: number; currency: string };
  attempts_used: { maxAttempts: number };
  called_off: None;
  already_started: None;
  people_wait: { waiting: number };
  too_far_ahead: { seconds: number };
  extended_before: { payBy: string };
  reported_before: { chargedMinor: number; currency: string };
  refunded_before: { reference: string };
  too_many_copies: { limit: number };
  too_many_at_once: { limit: number };

  // Who may buy, draws and queues
  bad_audience_id: None;
  only_in_mode: { modes: string[] };
  not_before_start: None;
  before_visible: None;
  for_audience: { audience: string };
  early_access: { startsAt: string };
  entered_other: { saleId: string };
  being_drawn: None;
  code_used: None;
  audience_in_use: { saleId: string };

  // What a sheet's preview and the console's forms warn of
  lowers_live_stock: { units: number };
  shortens_live_sale: None;
  in_the_past: None;
  below_price: None;

  // Envelopes and campaigns
  less_than_shares: None;
  ends_too_soon: None;
  differs_from_stored: None;
  user_envelopes_off: None;
  short_notice: { seconds: number };
  set_by_campaign: { seconds: number };
  overlaps: { envelopeId: string; startsAt: string; endsAt: string };
  campaign_currency: { currency: string };
  over_budget: { leftMinor: number; currency: string };
  below_committed: { committedMinor: number; currency: string };
  fixed_by_envelopes: None;
  members_by_operator: None;
};

export type FaultCode = keyof FaultParams;

/** One cause of a refusal. `field` is null where it lies in no one field. */
export type Fault = { field: string | null; code: FaultCode; params: Record<string, unknown> };

/** The arguments that name a fault: its code, and its figures if it has any. */
export type FaultArguments = {
  [Code in FaultCode]: FaultParams[Code] extends None
    ? [code: Code]
    : [code: Code, params: FaultParams[Code]];
}[FaultCode];

export const faultIn = (field: string | null, ...[code, params]: FaultArguments): Fault => ({
  field,
  code,
  params: params ?? {},
});

/** A sentence for each fault, in one language. */
export type Wording = { [Code in FaultCode]: (params: FaultParams[Code]) => string };

export const wordsFor = (wording: Wording, { code, params }: Fault): string =>
  (wording[code] as (figures: Fault['params']) => string)(params);
