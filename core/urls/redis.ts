import { z } from 'zod';
import { hostIn, loginIn, optionsIn, parseUrl, UrlFault } from './parts.ts';

const Options = z
  .object({
    family: z.enum(['0', '4', '6'], 'must be 0, 4 or 6').transform(Number),
    connectionName: z.string(),
    username: z.string(),
    password: z.string(),
  })
  .partial();
const db = z.string().regex(/^\d+$/, 'must be a number').transform(Number).optional();

const optionsOf = {
  single: Options.extend({ db }),
  cluster: Options,
  sentinel: Options.extend({
    db,
    sentinelUsername: z.string().optional(),
    sentinelPassword: z.string().optional(),
  }),
};

type Node = { host: string; port: number };
export type RedisTarget = {
  form: keyof typeof optionsOf;
  secure: boolean;
  nodes: [Node, ...Node[]];
  /** In the terms of ioredis. `name` is that of a Sentinel's master. */
  options: z.output<typeof optionsOf.sentinel> & { name?: string };
};

/** `redis+cluster://[user:password@]host:port,host:port` or `redis+sentinel://…/master`. */
const SEVERAL_HOSTS = /^(rediss?)\+(cluster|sentinel):\/\/([^/?]*@)?([^/?]+)(.*)$/;

function optionsInPath(form: RedisTarget['form'], path: string): RedisTarget['options'] {
  if (form === 'sentinel') {
    if (!/^[^/]+$/.test(path)) throw new UrlFault("must end in the master's name, as in /mymaster");
    return { name: path };
  }
  if (form === 'cluster' && !/^0?$/.test(path)) throw new UrlFault('names a database, but a Cluster has one');
  if (!/^\d*$/.test(path)) throw new UrlFault("must end in the port, or in a database's number");
  return Number(path) ? { db: Number(path) } : {};
}

export function parseRedisUrl(text: string): RedisTarget {
  const [, scheme, several, login = '', hosts, rest] = SEVERAL_HOSTS.exec(text) ?? [];
  const form = (several ?? 'single') as RedisTarget['form'];
  const texts = hosts?.split(',').map((host) => `${scheme}://${login}${host}${rest}`) ?? [text];
  const urls = texts.map(parseUrl);
  const first = urls[0] as URL;
  if (urls.some(({ hostname }) => !/^[^,]+$/.test(hostname)))
    throw new UrlFault('must name one host, or several after redis+cluster:// or redis+sentinel://');
  const usualPort = form === 'sentinel' ? 26_379 : 6379;
  const nodes = urls.map((url) => ({ host: hostIn(url), port: Number(url.port || usualPort) }));
  return {
    form,
    secure: first.protocol === 'rediss:',
    nodes: nodes as RedisTarget['nodes'],
    options: {
      ...optionsIn(first, optionsOf[form]),
      ...optionsInPath(form, first.pathname.slice(1)),
      ...(first.username || first.password ? loginIn(first) : {}),
    },
  };
}
