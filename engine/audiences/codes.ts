// Codes that let a buyer into an audience. Only their hashes are kept, so a copy of the database lets nobody in.
import { hash, randomBytes } from 'node:crypto';
import type { Audience, CodesInput } from '../../core/api/audiences.ts';
import { Batcher } from '../../core/batcher.ts';
import { byId, unique } from '../../core/collections.ts';
import { noSuch, Refusal, refuse } from '../../core/refusal.ts';
import {
  addMembers,
  type Code,
  eraseCodes,
  insertCodes,
  lockCodes,
  type Member,
  memberKey,
  membersAmong,
  readAudiences,
  saveUses,
} from '../../db/audiences.ts';
import { type Db, transact } from '../../db/connect.ts';
import type { Engine } from '../engine.ts';
import { eraseAll, note, withAudience } from './audiences.ts';

/** Crockford's base 32, which has no letters that are taken for digits. */
const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
/** 80 bits. Among a million codes, a guess is right once in a billion billion. */
const LENGTH = 16;

const newCode = (): string =>
  Array.from(randomBytes(LENGTH), (byte) => ALPHABET[byte % ALPHABET.length])
    .join('')
    .replace(/.{4}(?!$)/g, '$&-');

/** The same however it was typed: in any case or width, with or without dashes, with O for 0 and I or L for 1. */
const idOf = (code: string): string =>
  hash(
    'sha256',
    code
      .normalize('NFKC')
      .toUpperCase()
      .replace(/[^0-9A-Z]/g, '')
      .replaceAll('O', '0')
      .replace(/[IL]/g, '1'),
  );

export function makeCodes(
  { db }: Engine,
  operator: string,
  audienceId: string,
  { count, uses }: CodesInput,
): Promise<{ codes: string[] } | Refusal> {
  return withAudience(db, audienceId, () =>
    transact(db, async (trx) => {
      const codes = Array.from({ length: count }, newCode);
      await insertCodes(
        trx,
        codes.map((code) => ({ id: idOf(code), audienceId, usesLeft: uses })),
      );
      await note(trx, operator, audienceId, 'add_codes', {
        count: { from: null, to: count },
        uses: { from: null, to: uses },
      });
      return { codes };
    }),
  );
}

/** Those who have redeemed one stay members. */
export function voidCodes({ db }: Engine, operator: string, id: string): Promise<Refusal | undefined> {
  return withAudience(db, id, async () => {
    const count = await eraseAll((limit) => eraseCodes(db, id, limit));
    if (count > 0) await note(db, operator, id, 'void_codes', { count: { from: count, to: null } });
    return undefined;
  });
}

type Redemption = { userId: string; code: string };

/** The codes are locked, so of two who race for the last use, one gets it. A member uses nothing up. */
async function redeem(trx: Db, tries: Redemption[]): Promise<(Audience | Refusal)[]> {
  const ids = tries.map(({ code }) => idOf(code));
  const codes = byId(await lockCodes(trx, unique(ids)));
  const audiences = byId(
    await readAudiences(trx, unique([...codes.values()].map((code) => code.audienceId))),
  );
  const asked = tries.map(({ userId }, index) => {
    const code = codes.get(ids[index] as string);
    return code && { code, audience: code.audienceId, userId };
  });
  const members = await membersAmong(
    trx,
    asked.filter((one) => one !== undefined),
  );
  const added: (Member & { code: Code })[] = [];

  const answers = asked.map((one) => {
    const audience = one && audiences.get(one.audience);
    if (!audience) return noSuch('code');
    if (members.has(memberKey(one))) return audience;
    if (one.code.usesLeft === 0) return refuse('conflict', null, 'code_used');
    one.code.usesLeft--;
    members.add(memberKey(one));
    added.push(one);
    return audience;
  });
  await saveUses(trx, unique(added.map(({ code }) => code)));
  await addMembers(trx, added);
  return answers;
}

/** Gives the function that redeems a code. A crowd may come with one code, so they share their transactions. */
export function redemptions({ db, shop }: Engine): (one: Redemption) => Promise<Audience | Refusal> {
  const batcher = new Batcher((tries: Redemption[]) => transact(db, (trx) => redeem(trx, tries)));
  return async (one) => (shop.state.isBlocked(one.userId) ? new Refusal('blocked') : batcher.add(one));
}
