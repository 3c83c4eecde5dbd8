// Refusals in English, for the API's `detail` and the command line. Amounts stay in minor units, as in the API.
import type { RefundReason } from './api/orders.ts';
import { type Wording, wordsFor } from './fault.ts';
import { toMajor } from './money.ts';
import type { Refusal, RefusalCode } from './refusal.ts';

const refusals: Record<RefusalCode, string> = {
  invalid: 'The request is not valid.',
  unauthenticated: 'Send a valid token as "Authorization: Bearer <token>".',
  bad_path: 'This path has expired or belongs to someone else. Ask for a new one.',
  forbidden: 'This is not allowed.',
  not_enrolled: 'Only members of the campaign may claim.',
  not_eligible: 'This is for an audience that you are not in.',
  blocked: 'The shop has blocked this account.',
  removed: 'The shop has removed your entry.',
  challenge_required: 'Solve a fresh challenge and send it as "altcha".',
  not_found: 'There is no such thing.',
  method_not_allowed: 'This address does not take this method. The Allow header lists those that it takes.',
  not_started: 'It has not started yet.',
  ended: 'It has ended.',
  paused: 'It is paused.',
  sold_out: 'None are left.',
  not_enough_left: 'Fewer units are left than you asked for.',
  limit_reached: 'You already hold as many as this group allows.',
  price_changed: 'The price has changed. Show the buyer the new one, and ask for a new path.',
  too_many_attempts: 'You have cancelled, or let expire, as many orders as this sale allows.',
  changed_meanwhile: 'Someone has changed this since you read it. Read it again.',
  refund_due: 'The payment cannot be accepted and must be refunded.',
  conflict: 'This conflicts with what is stored.',
  too_large: 'The request is too large.',
  rate_limited: 'Too many requests. Wait, then try again.',
  internal: 'Seckill has a fault. Its log has the details, under this requestId.',
  unavailable: 'The service cannot answer just now. Try again shortly.',
};

const refundReasons: Record<RefundReason, string> = {
  late: 'it came too late',
  wrong_amount: 'the amount is wrong',
  duplicate: 'another payment came first',
  not_payable: 'nothing is owed',
  cancelled: 'the order was cancelled',
};

const types: Record<string, string> = {
  string: 'a text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  object: 'an object',
  record: 'an object',
  array: 'a list',
};

/** A fault that lies in a field is worded to follow that field's name. */
export const english: Wording = {
  required: () => 'is required',
  unknown_field: () => 'is not known to this call',
  wrong_type: ({ expected }) => `must be ${types[expected] ?? expected}`,
  too_small: ({ minimum, unit }) => `must be at least ${minimum}${unit ? ` ${unit}` : ''}`,
  too_big: ({ maximum, unit }) => `must be at most ${maximum}${unit ? ` ${unit}` : ''}`,
  not_one_of: ({ values }) => `must be ${values.join(' or ')}`,
  bad_value: () => 'is not valid',
  bad_json: () => 'The body is not JSON in UTF-8.',
  bad_request: () => 'The address, a header or the framing of the body is malformed.',
  body_too_large: ({ maxBytes }) => `The body may have ${maxBytes} bytes at most.`,
  bad_id: () => 'must be 1 to 64 of a-z, 0-9, _ and -, starting with a letter or digit',
  bad_row_id: () => 'is not an id from Seckill',
  bad_cursor: () => 'must be the "next" of an earlier page',
  bad_unicode: () => 'must be well-formed Unicode',
  bad_time: () => 'must be an RFC 3339 time with an offset',
  bad_year: () => 'must be in the years 0 to 9999 in UTC',
  bad_time_zone: () => 'must be a time zone such as Asia/Shanghai',
  bad_currency: () => 'must be an ISO 4217 code such as CNY or USD',
  bad_image_url: () => 'must be an http(s) address, or a path that starts with /',
  no_such: ({ kind }) => `There is no such ${kind}.`,
  bad_color: () => 'must be a colour such as #0a7d5a',
  id_taken: () => 'is already in use',

  token_too_large: ({ maxBytes }) => `The token's size may be ${maxBytes} bytes at most.`,
  token_malformed: () => 'The token is not a signed JWT. An opaque or encrypted one cannot be checked.',
  token_algorithm: ({ algorithms }) => `The token's algorithm must be ${algorithms.join(' or ')}.`,
  token_key: () => 'The token\'s "kid" and "alg" must match exactly one of the published keys.',
  token_signature: () => "The token's signature is not valid.",
  token_issuer: ({ expected }) => `The token's issuer, "iss", must be ${expected}.`,
  token_audience: ({ expected }) => `The token's audience, "aud", must include ${expected}.`,
  token_without_expiry: () => 'The token needs an expiry, "exp", in seconds since 1970.',
  token_expired: () => 'The token has expired.',
  token_not_yet_valid: () => 'The token\'s "nbf" must be a time that has passed.',
  bad_subject: () => 'The token\'s "sub" must be a string of 1 to 128 characters.',
  role_may_not: ({ role }) => `The role "${role}" may not do this.`,
  bad_key_name: ({ reserved }) =>
    `A key's name is 1 to 64 letters, digits and . _ @ -, and not "${reserved}".`,
  key_name_taken: ({ name }) => `There is, or was, a key named ${name}. Choose another name.`,
  no_such_key: ({ name }) => `No key named ${name} is in use.`,
  too_many_streams: () => 'Too many streams are open. Poll instead.',

  not_after_start: () => 'must be after the start',
  after_start: () => 'must not be after the start',
  below_taken: ({ minimum }) => `must be at least ${minimum}, the units that are sold or queued`,
  fixed_by_claims: () => 'cannot change once there are claims',
  fixed_by_draw: () => 'cannot change after the draw',
  has_claims: () => 'A sale with claims cannot be deleted. Pause it, end it or call it off.',
  being_removed: () => 'a sale of this id is still being removed; try again in two minutes',
  queue_unknown: () => 'Claims may be queued that Redis cannot tell of just now. Try again shortly.',
  no_waiting_list: () => 'This sale has no waiting list.',
  not_sold_out: () => 'The sale is not sold out. Buy instead.',
  order_status: ({ status }) => `The order is ${status}.`,
  must_refund: ({ reason }) => `This payment must be refunded: ${refundReasons[reason]}.`,
  price_is: ({ priceMinor, currency }) => `The price is now ${toMajor(priceMinor, currency)} ${currency}.`,
  attempts_used: ({ maxAttempts }) =>
    `You have cancelled, or let expire, the ${maxAttempts} orders that this sale allows.`,
  called_off: () => 'The sale has been called off, and cannot be changed.',
  people_wait: ({ waiting }) =>
    `cannot be turned off while ${waiting} wait; call the sale off to dismiss them`,
  too_far_ahead: ({ seconds }) => `must be at most ${seconds / 60} minutes ahead`,
  already_started: () => 'The sale has started already.',
  extended_before: ({ payBy }) => `The order has been extended already, until ${payBy}.`,
  reported_before: ({ chargedMinor, currency }) =>
    `this payment was reported before with ${toMajor(chargedMinor, currency)} ${currency}`,
  refunded_before: ({ reference }) => `this refund was marked done before, as ${reference}`,
  too_many_copies: ({ limit }) => `At most ${limit} copies can be made at once.`,
  too_many_at_once: ({ limit }) => `This server is already running ${limit} of these. Try again shortly.`,

  bad_audience_id: () => 'must be 1 to 64 of a-z, 0-9, _ and -, or "campaign:" and the id of a campaign',
  only_in_mode: ({ modes }) => `is only for the mode ${modes.join(' or ')}`,
  not_before_start: () => 'must be before the start',
  before_visible: () => 'must not be before the sale is visible',
  for_audience: ({ audience }) => `This sale is only for the audience "${audience}".`,
  early_access: ({ startsAt }) => `Others have early access. It opens for you at ${startsAt}.`,
  entered_other: ({ saleId }) =>
    `You have entered ${saleId} of the same group. Withdraw from that to switch.`,
  being_drawn: () => 'The draw is under way. Try again when it is over.',
  code_used: () => 'This code has been used up.',
  audience_in_use: ({ saleId }) => `The sale ${saleId} names this audience, and is not over.`,

  lowers_live_stock: ({ units }) => `takes ${units} units from a sale that is on now`,
  shortens_live_sale: () => 'takes time from a sale that is on now',
  in_the_past: () => 'is in the past',
  below_price: () => 'is below the price',

  less_than_shares: () => 'must be at least one minor unit for each share',
  ends_too_soon: () => 'must be after the start, and in the future',
  differs_from_stored: () => 'differs from the envelope that is stored under this id',
  user_envelopes_off: () => 'Users cannot send envelopes here.',
  short_notice: ({ seconds }) => `must be at least ${seconds} seconds ahead in this campaign`,
  set_by_campaign: ({ seconds }) => `leave it out; it is ${seconds} seconds after the start in this campaign`,
  overlaps: ({ envelopeId, startsAt }) => `overlaps the envelope ${envelopeId}, which starts at ${startsAt}`,
  campaign_currency: ({ currency }) => `this campaign's envelopes are in ${currency}`,
  over_budget: ({ leftMinor }) => `only ${leftMinor} of the budget is left`,
  below_committed: ({ committedMinor }) => `must be at least ${committedMinor}, which its envelopes hold`,
  fixed_by_envelopes: () => 'cannot change while envelopes hold money or have paid any out',
  members_by_operator: () => "The operator chooses this campaign's members.",
};

export function inEnglish({ code, faults }: Refusal): string {
  const sentences = faults.map(
    (fault) => `${fault.field === null ? '' : `${fault.field}: `}${wordsFor(english, fault)}`,
  );
  return sentences.join('; ') || refusals[code];
}
