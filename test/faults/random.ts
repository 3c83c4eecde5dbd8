import { createHash } from 'node:crypto';

/** Choices that depend only on `name`. Each buyer has their own, so timing cannot shift anyone's choices. */
export function randomFor(name) {
  let draws = 0;
  const fraction = () => createHash('sha256').update(`${name} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const between = (least, most) => least + Math.floor(fraction() * (most - least + 1));
  return {
    between,
    pick: (choices) => choices[between(0, choices.length - 1)],
    oneIn: (times) => between(1, times) === 1,
  };
}
