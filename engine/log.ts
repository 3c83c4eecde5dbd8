import { type Logger, pino } from 'pino';

export type Log = Logger;

/** Errors are cut down to three fields: drivers attach queries, commands and passwords to the rest. */
export function createLog(name: string, destination: NodeJS.WritableStream = process.stdout): Log {
  const err = (error: NodeJS.ErrnoException): object => ({
    message: error.message,
    code: error.code,
    stack: error.code ? undefined : error.stack,
  });
  return pino({ name, serializers: { err }, timestamp: pino.stdTimeFunctions.isoTime }, destination);
}
