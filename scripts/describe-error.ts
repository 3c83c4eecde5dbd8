import { inspect } from 'node:util';
import { SettingsError } from '../core/settings.ts';
import { Failure, portTaken } from './failure.ts';

/** A sentence for what the user can put right, and a stack trace only for a bug. */
export function describeError(error: unknown): string {
  if (error instanceof Failure || error instanceof SettingsError) return error.message;
  if (!(error instanceof Error)) return inspect(error);
  const { code, syscall, port } = error as NodeJS.ErrnoException & { port: number };
  if (code === 'EADDRINUSE') return portTaken(port).message;
  return syscall ? error.message : (error.stack ?? error.message);
}
