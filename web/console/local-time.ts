export const timeZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** What the device's wall clock shows at an instant, as a `datetime-local` input takes it. */
export function wallTime(instant: string | number): string {
  const date = new Date(instant);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

/** Undefined for a time that the clocks skip, which `Date` would move by an hour in silence. */
export function instantOf(wall: string): string | undefined {
  const ms = Date.parse(wall);
  return Number.isNaN(ms) || !wallTime(ms).startsWith(wall.slice(0, 16))
    ? undefined
    : new Date(ms).toISOString();
}

/** The instant at which a day begins here, `daysLater` after the one that a `date` input holds. */
export function startOfDay(day: string | undefined, daysLater = 0): string | undefined {
  const date = new Date(`${day}T00:00`);
  if (Number.isNaN(date.getTime())) return undefined;
  date.setDate(date.getDate() + daysLater);
  return date.toISOString();
}
