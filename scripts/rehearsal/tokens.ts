import { readFileSync } from 'node:fs';
import { type Environment, tokenSettings } from '../../core/settings.ts';
import { Failure } from '../failure.ts';
import { tokenSigner } from '../token.ts';

const JWT = /^[\w-]+\.[\w-]+\.[\w-]+$/;

/** Outlasts the longest rehearsal. */
const TOKEN_HOURS = 2;

export function signTokens(env: Environment, saleId: string, buyers: number): string[] {
  if (!env.SECKILL_JWT_SECRET) {
    throw new Failure(
      "SECKILL_JWT_SECRET is not set, so buyers' tokens must come from a file: --tokens FILE",
    );
  }
  const sign = tokenSigner(tokenSettings(env), TOKEN_HOURS);
  return Array.from({ length: buyers }, (_, index) => sign(`${saleId}-${index + 1}`));
}

function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    throw new Failure(`Cannot read ${file}: ${(error as Error).message}`);
  }
}

/** One for each buyer, or all that the file has. No message quotes a line: it may be a secret. */
export function readTokens(file: string, buyers?: number): string[] {
  const lines = textOf(file)
    .split('\n')
    .map((line) => line.trim());
  const bad = lines.findIndex((line) => line && !JWT.test(line));
  if (bad >= 0)
    throw new Failure(`Line ${bad + 1} of ${file} is not a token. Give one JWT a line, in UTF-8.`);
  const tokens = [...new Set(lines.filter(Boolean))];
  if (tokens.length < (buyers ?? 1)) {
    throw new Failure(
      `${file} has ${tokens.length} different tokens, and each of ${buyers ?? 'the'} buyers needs one.`,
    );
  }
  return tokens.slice(0, buyers);
}
