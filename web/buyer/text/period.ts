const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

/** Seconds in the largest unit that divides them: 900 is "15 minutes". */
export function period(seconds: number, locale: string): string {
  const [unit, size] = UNITS.find(([, size]) => seconds >= size && seconds % size === 0) ?? ['second', 1];
  return (seconds / size).toLocaleString(locale, { style: 'unit', unit, unitDisplay: 'long' });
}
