import { executionAsyncResource } from 'node:async_hooks';

/**
 * If a full garbage collection finds none of the objects that `process.nextTick` makes, V8 forgets their shape, and
 * from then on makes each one the slow way. Loading the server is enough to cause that, and every request has a dozen
 * ticks. So one of those objects is kept for good. Import this before anything large.
 */
export const keptTick = new Promise((resolve) => process.nextTick(() => resolve(executionAsyncResource())));
