import { hash, randomInt } from 'node:crypto';

const TIME_LENGTH = 9;
export const ID_LENGTH = 21;

/** Sorts before every id made at or after `time`, and after every id made before it. */
export const idPrefixAt = (time: number): string => Math.max(time, 0).toString(36).padStart(TIME_LENGTH, '0');

const sixRandomDigits = (): string =>
  randomInt(2 ** 24)
    .toString(16)
    .padStart(6, '0');

/** The time in base 36, then 48 random bits. Ids sort by age, which keeps inserts at an index's end. */
export const newId = (time: number): string => idPrefixAt(time) + sixRandomDigits() + sixRandomDigits();

/** Of the same form, and the same each time for the same `time` and `name`. */
export const derivedId = (time: number, name: string): string =>
  idPrefixAt(time) + hash('sha1', name).slice(0, ID_LENGTH - TIME_LENGTH);

export const timeOfId = (id: string): number => Number.parseInt(id.slice(0, TIME_LENGTH), 36);
