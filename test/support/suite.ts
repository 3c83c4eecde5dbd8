import { expect } from 'chai';
import { defaultLimits, engineSettings } from '../../core/settings.ts';
import { openEngine } from '../../engine/engine.ts';
import { createLog } from '../../engine/log.ts';
import { startReceiver } from './receiver.ts';
import { startStack } from './stack.ts';

/** Tests poll far faster than a buyer may. */
const NO_LIMITS = Object.keys(defaultLimits)
  .map((route) => `${route}=100000/1`)
  .join(',');

/**
 * One stack with patient clients for the enclosing `describe`. With `webhooks` it has a `receiver`.
 * Whatever the tests did, the audit must find nothing afterwards, unless they are `damaging`.
 */
export function useStack({ env = {}, webhooks = false, damaging = false, ...options } = {}) {
  const stack = {};
  before(async () => {
    const receiver = webhooks ? await startReceiver() : undefined;
    const settings = { SECKILL_LIMITS: NO_LIMITS, ...receiver?.env, ...env };
    const started = await startStack({ ...options, env: settings, patient: true });
    Object.defineProperties(stack, Object.getOwnPropertyDescriptors(started));
    stack.receiver = receiver;
  });
  after(async () => {
    try {
      if (damaging) return;
      const { drops } = (await stack.admin.get('/api/admin/audit')).body;
      expect(drops.filter(({ ok }) => !ok)).to.deep.equal([]);
    } finally {
      await stack.stop?.();
      await stack.receiver?.stop();
    }
  });
  return stack;
}

/** Runs `work` with an engine on the stack's stores, as a command would. */
export async function withEngineOf(stack, work) {
  const engine = await openEngine(engineSettings(stack.env), createLog('test', { write() {} }));
  try {
    return await work(engine);
  } finally {
    await engine.close();
  }
}

/** An `it` for cases that mostly wait and share nothing. When the first is due, all of them start. */
export function sideBySide() {
  const cases = [];
  let runs;
  return (title, run) => {
    const index = cases.push(run) - 1;
    it(title, async () => {
      runs ??= cases.map((start) => Promise.allSettled([start()]));
      const [{ status, reason }] = await runs[index];
      if (status === 'rejected') throw reason;
    }).timeout(60_000);
  };
}
