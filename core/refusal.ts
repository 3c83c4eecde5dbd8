/** Every way to say no, with its HTTP status and the sentence used when there is nothing more to tell. */
export const refusals = {
  invalid: [400, 'The request is not valid.'],
  unauthenticated: [401, 'Send a valid token as "Authorization: Bearer <token>".'],
  bad_path: [403, 'This path has expired or belongs to someone else. Ask for a new one.'],
  forbidden: [403, 'This is not allowed.'],
  not_enrolled: [403, 'Only members of the campaign may claim.'],
  challenge_required: [403, 'Solve a fresh challenge and send it as "altcha".'],
  not_found: [404, 'There is no such thing.'],
  not_started: [409, 'It has not started yet.'],
  ended: [409, 'It has ended.'],
  paused: [409, 'It is paused.'],
  sold_out: [409, 'None are left.'],
  not_enough_left: [409, 'Fewer units are left than you asked for.'],
  limit_reached: [409, 'You already hold as many as this group allows.'],
  refund_due: [409, 'The payment cannot be accepted and must be refunded.'],
  conflict: [409, 'This conflicts with what is stored.'],
  too_large: [413, 'The request is too large.'],
  rate_limited: [429, 'Too many requests. Wait, then try again.'],
  unavailable: [503, 'The service cannot answer just now. Try again shortly.'],
} as const;

export type RefusalCode = keyof typeof refusals;

/** A refusal is a value: it is returned, never thrown. */
export class Refusal {
  readonly code: RefusalCode;
  readonly detail: string;
  readonly retryAfterSeconds: number;

  constructor(code: RefusalCode, detail: string = refusals[code][1], retryAfterSeconds = 1) {
    this.code = code;
    this.detail = detail;
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

export const noSuch = (what: string): Refusal => new Refusal('not_found', `There is no such ${what}.`);
