import { engineSettings } from '../core/settings.ts';
import { migrate as runMigrations } from '../db/migrate.ts';
import { environment } from './environment.ts';
import { Failure } from './failure.ts';

export const migrateOrFail = (url: string): Promise<string[]> =>
  runMigrations(url).catch((error: NodeJS.ErrnoException) => {
    throw new Failure(`Cannot migrate the database at MYSQL_URL: ${error.message || error.code}`);
  });

export async function migrate(): Promise<void> {
  const names = await migrateOrFail(engineSettings(environment()).MYSQL_URL);
  console.log(names.length > 0 ? `Applied ${names.join(', ')}.` : 'The database is up to date.');
}
