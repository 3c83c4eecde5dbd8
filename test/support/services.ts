import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ownerOf, startServices } from '../../scripts/services/services.ts';

const keptFile = join(
  import.meta.dirname,
  `../../node_modules/.cache/seckill/test-services-${process.env.SECKILL_SERVICES || 'default'}.json`,
);

/** Private services in a temporary folder, for a test that breaks them. `stop()` also deletes their data. */
export async function startTemporaryServices() {
  const folder = mkdtempSync(join(tmpdir(), 'seckill-services-'));
  const services = await startServices({ folder });
  async function stop() {
    await services.stop();
    rmSync(folder, { recursive: true, force: true });
  }
  return { ...services, folder, stop };
}

/** Offers running services to later runs of mocha in this checkout. */
export function keep({ folder, urls }) {
  mkdirSync(dirname(keptFile), { recursive: true });
  writeFileSync(keptFile, JSON.stringify({ folder, urls }), { mode: 0o600 });
}

async function keptServices() {
  const kept = existsSync(keptFile) && JSON.parse(readFileSync(keptFile, 'utf8'));
  return kept && (await ownerOf(kept.folder)) ? { urls: kept.urls, stop() {} } : undefined;
}

let shared;

/** The services that all tests of a run share. Tests keep apart by their database's name and break none. */
export function sharedServices() {
  shared ??= keptServices().then((kept) => kept ?? startTemporaryServices());
  return shared;
}
