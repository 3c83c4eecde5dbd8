import { inEnglish } from '../core/english.ts';
import { Refusal } from '../core/refusal.ts';

/** Something the person at the terminal can put right. It is printed as it is, without a stack trace. */
export class Failure extends Error {}

export const portTaken = (port: number): Failure =>
  new Failure(`Port ${port} is taken. Stop what listens there, or set PORT to another.`);

export function unlessRefused<Value>(outcome: Value | Refusal): Value {
  if (outcome instanceof Refusal) throw new Failure(inEnglish(outcome));
  return outcome;
}
