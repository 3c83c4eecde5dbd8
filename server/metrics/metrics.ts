import type { ServerResponse } from 'node:http';
import { Roster } from '../../engine/monitoring/roster.ts';
import { ifAnswered, readVitals } from '../../engine/monitoring/vitals.ts';
import type { Parts } from '../parts.ts';
import { Answers } from './answers.ts';
import { registryOf, type ServerFigures } from './registry.ts';

type Sources = Pick<Parts, 'engine' | 'publisher' | 'claims' | 'stream'>;

/** Answers a scrape for the whole deployment, and for this process alone while Redis is away. */
export class Metrics {
  readonly answers = new Answers();
  readonly #sources: Sources;
  readonly #roster: Roster<ServerFigures>;

  constructor(sources: Sources) {
    const { engine, claims, stream } = sources;
    this.#sources = sources;
    this.#roster = new Roster(engine, 'server', async () => ({
      answers: this.answers.read(),
      waiters: claims.waiters.count,
      streams: stream.count,
    }));
  }

  async send(response: ServerResponse): Promise<undefined> {
    const { engine, publisher } = this.#sources;
    const [reports, vitals] = await Promise.all([
      ifAnswered(this.#roster.all()),
      readVitals(engine, publisher),
    ]);
    const registry = registryOf(reports, await this.#roster.own(), vitals);
    const text = await registry.metrics();
    response.writeHead(200, { 'content-type': registry.contentType, 'cache-control': 'no-store' }).end(text);
  }

  close(): Promise<void> {
    return this.#roster.leave();
  }
}
