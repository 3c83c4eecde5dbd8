import { expect } from 'chai';

/** Reads /metrics. `sum` adds up the series of a name that have these labels, and is undefined if none has. */
export async function scrape(client) {
  const { status, body } = await client.get('/metrics');
  expect(status).to.equal(200);
  const lines = [...body.matchAll(/^seckill_(\S.*) (\S+)$/gm)];
  const series = new Map(lines.map(([, name, value]) => [name, Number(value)]));

  function sum(name, labels = {}) {
    const wanted = Object.entries(labels).map(([label, value]) => `${label}="${String(value)}"`);
    const found = [...series].filter(
      ([key]) => key.split('{')[0] === name && wanted.every((label) => key.includes(label)),
    );
    return found.length === 0 ? undefined : found.reduce((total, [, value]) => total + value, 0);
  }
  return { series, sum };
}

export function expectNoCounterFell(scrapes) {
  const highest = new Map();
  for (const [name, value] of scrapes.flatMap(({ series }) => [...series])) {
    if (!/^\w+_(total|bucket|sum|count)\{/.test(name)) continue;
    expect(value, name).to.be.at.least(highest.get(name) ?? 0);
    highest.set(name, value);
  }
  expect(highest.size).to.be.above(0);
}
