import { Refusal } from '../../core/refusal.ts';

/** Calls this far apart stay within the default limit of 10 in 5 s. */
export const MIN_GAP_MS = 600;
const MAX_GAP_MS = 4000;

/** Up to half as long again, so that a crowd that failed together does not return together. */
export const jittered = (ms: number): number => ms * (1 + Math.random() / 2);

export const backOffMs = (failures: number, refusal?: Refusal): number =>
  Math.max(Math.min(MIN_GAP_MS * 2 ** failures, MAX_GAP_MS), (refusal?.retryAfterSeconds ?? 0) * 1000);

/** Whether the same call may succeed in a moment. */
export const isPassing = (answer: unknown): boolean =>
  answer instanceof Refusal && (answer.code === 'unavailable' || answer.code === 'rate_limited');

export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));
