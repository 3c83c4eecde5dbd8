import { audiences, blocks, codes } from './checks/admission.ts';
import { origins, outcomes, promptness, refusals } from './checks/answers.ts';
import { envelopes, lines, onePerBuyer, payments, stock } from './checks/books.ts';
import { ranks, shuffle, winners } from './checks/draws.ts';
import { undelivered, unfounded } from './checks/events.ts';

const SETTLE_WITHIN_MS = 10_000;

function* recovery({ settling: { afterMs, last } }) {
  if (afterMs > SETTLE_WITHIN_MS) yield `late: settled ${afterMs} ms after healing. The last: ${last}`;
}

function* freeUnits({ latecomers: { free, sold } }) {
  if (sold < free) yield `undersold: ${free} units were free, but new buyers got ${sold}`;
}

function* audit({ audits }) {
  for (const { id, problems } of audits.flatMap(({ drops }) => drops))
    for (const { detail } of problems) yield `audit: ${id}: ${detail}`;
}

const checks = [
  [stock, freeUnits, onePerBuyer, outcomes, origins, refusals],
  [payments, envelopes, lines, undelivered, unfounded],
  [ranks, winners, shuffle, audiences, codes, blocks],
  [promptness, recovery, audit],
].flat();

/** Every broken promise in the evidence of a round, each as `kind: what was found`. */
export const problemsIn = (evidence) => checks.flatMap((check) => [...check(evidence)]);
