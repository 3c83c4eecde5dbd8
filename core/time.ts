/** A batch of orders shares its time, and formatting one costs as much as the rest of an order's view. */
let last = { time: Number.NaN, text: '' };

export function iso(time: number): string {
  if (time !== last.time) last = { time, text: new Date(time).toISOString() };
  return last.text;
}

export const isoOrNull = (time: number | null): string | null => (time === null ? null : iso(time));
