import { z } from 'zod';
import { optionsIn, parseUrl } from './parts.ts';

/** A broker that has gone silent is noticed after two of these, as is a worker by the broker. */
export const HEARTBEAT_SECONDS = 2;

const number = z.string().regex(/^\d+$/, 'must be a whole number');
/** amqplib reads them from the URL. */
const Options = z
  .object({ heartbeat: number, frameMax: number, channelMax: number, locale: z.string() })
  .partial();

/** One URL for each broker. */
export function parseAmqpUrl(text: string): URL[] {
  return text.split(/,\s*(?=amqps?:)/).map((one) => {
    const url = parseUrl(one);
    url.searchParams.set('heartbeat', optionsIn(url, Options).heartbeat ?? String(HEARTBEAT_SECONDS));
    return url;
  });
}
