import { setTimeout as sleep } from 'node:timers/promises';

/** Runs `check` until it neither throws nor gives `false`, and gives its value. */
export async function eventually(check, { withinMs = 10_000 } = {}) {
  const deadline = Date.now() + withinMs;
  for (;;) {
    try {
      const value = await check();
      if (value === false) throw new Error(`Still false after ${withinMs} ms: ${check}`);
      return value;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(25);
  }
}
