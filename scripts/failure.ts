import { Refusal } from '../core/refusal.ts';

/** Something the person at the terminal can put right. It is printed as it is, without a stack trace. */
export class Failure extends Error {}

export function unlessRefused<Value>(outcome: Value | Refusal): Value {
  if (outcome instanceof Refusal) throw new Failure(outcome.detail);
  return outcome;
}
