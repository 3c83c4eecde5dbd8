import { type Logger, pino } from 'pino';
import { isOutage } from './outages.ts';

export type Log = Logger;

/** Errors are cut down to three fields: drivers attach queries, commands and passwords to the rest. */
export function createLog(name: string, destination: NodeJS.WritableStream = process.stdout): Log {
  const err = (error: NodeJS.ErrnoException): object => ({
    message: error.message,
    code: error.code,
    stack: isOutage(error) || error.syscall ? undefined : error.stack,
  });
  return pino({ name, serializers: { err }, timestamp: pino.stdTimeFunctions.isoTime }, destination);
}

/** An outage is a warning, since it passes by itself. A bug is an error, with its stack. */
export function logFailure(log: Log, err: unknown, message: string, about: object = {}): void {
  log[isOutage(err) ? 'warn' : 'error']({ ...about, err }, message);
}
