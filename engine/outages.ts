import { within } from '../core/deadline.ts';
import { Outage } from '../core/outage.ts';
import { isMysqlOutage } from '../db/errors.ts';

/** Whether a store is away. Any other error is a bug, or a row that is not as the code expects. */
export const isOutage = (error: unknown): boolean => error instanceof Outage || isMysqlOutage(error);

/** For a caller who can do without the answer: undefined in an outage. A bug is still thrown. */
export const unlessAway = <Value>(answer: Promise<Value>): Promise<Value | undefined> =>
  answer.catch((error: unknown) => {
    if (isOutage(error)) return undefined;
    throw error;
  });

/** The same, and undefined too if the answer takes longer than `ms`. */
export const ifAnsweredIn = <Value>(ms: number, answer: Promise<Value>): Promise<Value | undefined> =>
  unlessAway(within(ms, answer, undefined));
