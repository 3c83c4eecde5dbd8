// How the gate's scripts are loaded, and how they are told of a drop.
import {
  admitsFrom,
  type Drop,
  hasWorkDue,
  isPaused,
  repricingsOf,
  reservesUnits,
  waitingIn,
} from '../../core/drop.ts';
import { lastStampOf } from '../../core/stamps.ts';
import { defineScript, luaIn, type Script } from '../redis/calls.ts';
import type { RedisClient } from '../redis/connect.ts';

/** The two arguments by which apply.lua learns of a drop: the figures that scripts read, and the whole. */
export function fieldsOf(drop: Drop): string[] {
  const figures = {
    version: drop.version,
    stamp: lastStampOf(drop),
    repricings: repricingsOf(drop),
    lineFirst: Number(reservesUnits(drop) && hasWorkDue(drop)),
    remaining: drop.remaining,
    waiting: waitingIn(drop),
    opensAt: admitsFrom(drop),
    endsAt: drop.endsAt,
    paused: Number(isPaused(drop)),
    rate: (drop.kind === 'sale' && drop.terms.admitPerSecond) || '',
  };
  return [JSON.stringify(Object.entries(figures).flat().map(String)), JSON.stringify(drop)];
}

const LAYOUT = luaIn('layout.lua', import.meta.url);

/** With the layout after its first line. */
export const gateLua = (name: string): string =>
  luaIn(`${name}.lua`, import.meta.url).replace('\n', () => `\n${LAYOUT}`);

export const gateScript = <Reply>(redis: RedisClient, name: string): Script<Reply> =>
  defineScript(redis, name, gateLua(name));
