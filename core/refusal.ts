import { type Fault, type FaultArguments, faultIn } from './fault.ts';

/** Every way to say no, with its HTTP status. */
export const refusalStatuses = {
  invalid: 400,
  unauthenticated: 401,
  bad_path: 403,
  forbidden: 403,
  not_enrolled: 403,
  not_eligible: 403,
  blocked: 403,
  removed: 403,
  challenge_required: 403,
  not_found: 404,
  method_not_allowed: 405,
  not_started: 409,
  ended: 409,
  paused: 409,
  sold_out: 409,
  not_enough_left: 409,
  limit_reached: 409,
  price_changed: 409,
  too_many_attempts: 409,
  refund_due: 409,
  conflict: 409,
  changed_meanwhile: 412,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
} as const;

export type RefusalCode = keyof typeof refusalStatuses;

/** A refusal is a value: it is returned, never thrown. It holds no words; whoever shows it chooses those. */
export class Refusal {
  readonly code: RefusalCode;
  readonly faults: Fault[];
  readonly retryAfterSeconds: number;

  constructor(code: RefusalCode, faults: Fault[] = [], retryAfterSeconds = 1) {
    this.code = code;
    this.faults = faults;
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

/** A refusal with one cause. */
export const refuse = (code: RefusalCode, field: string | null, ...fault: FaultArguments): Refusal =>
  new Refusal(code, [faultIn(field, ...fault)]);

export const noSuch = (kind: string): Refusal => refuse('not_found', null, 'no_such', { kind });
