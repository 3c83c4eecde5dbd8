import { readFile, stat } from 'node:fs/promises';
import { Failure } from './failure.ts';

export async function bytesOf(path: string, maxBytes: number): Promise<Buffer> {
  const cannotRead = (error: Error): never => {
    throw new Failure(`Cannot read ${path}: ${error.message}`);
  };
  const { size } = await stat(path).catch(cannotRead);
  if (size > maxBytes) throw new Failure(`${path} is larger than ${maxBytes / 2 ** 20} MB. Split it up.`);
  return readFile(path).catch(cannotRead);
}
