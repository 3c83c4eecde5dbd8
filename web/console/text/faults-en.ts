import { english } from '../../../core/english.ts';
import type { Wording } from '../../../core/fault.ts';
import type { Format } from '../../shared/format.ts';

/** Where the API's own English would be wrong for an operator: it speaks in minor units, UTC and ids. */
export const faultsEn = (format: Format): Wording => ({
  ...english,
  too_small: (bound) =>
    bound.currency
      ? `must be at least ${format.money(bound.minimum, bound.currency)}`
      : english.too_small(bound),
  too_big: (bound) =>
    bound.currency
      ? `must be at most ${format.money(bound.maximum, bound.currency)}`
      : english.too_big(bound),
  bad_cursor: () => 'is out of date. Reload the page',
  bad_time: () => 'is not a valid time',
  body_too_large: ({ maxBytes }) => `This may have ${format.count(maxBytes / 1024)} KB at most.`,
  no_such: () => 'Nothing has this id.',
  price_is: ({ priceMinor, currency }) => `The price is now ${format.money(priceMinor, currency)}.`,
  extended_before: ({ payBy }) => `The order has been extended already, until ${format.time(payBy)}.`,
  reported_before: ({ chargedMinor, currency }) =>
    `this payment was reported before with ${format.money(chargedMinor, currency)}`,
  only_in_mode: () => 'does not apply to this way of selling',
  id_taken: () => 'this id is already in use',
  early_access: ({ startsAt }) => `Others have early access until ${format.time(startsAt)}.`,
  role_may_not: () => 'Your role may not do this.',
  people_wait: ({ waiting }) =>
    `cannot be turned off while ${waiting === 1 ? 'someone is' : `${format.count(waiting)} people are`} waiting. ` +
    'Leave it on, or call the sale off, which ends it and dismisses them',
  lowers_live_stock: ({ units }) =>
    `takes ${format.count(units)} ${units === 1 ? 'unit' : 'units'} from a sale that is on now`,
  less_than_shares: () => 'is too little to give every share the smallest coin',
  overlaps: ({ startsAt, endsAt }) => `overlaps the envelope of ${format.span(startsAt, endsAt)}`,
  over_budget: ({ leftMinor, currency }) => `only ${format.money(leftMinor, currency)} of the budget is left`,
  below_committed: ({ committedMinor, currency }) =>
    `must be at least ${format.money(committedMinor, currency)}, which its envelopes hold`,
});
