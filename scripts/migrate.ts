import { engineSettings } from '../core/settings.ts';
import { migrate as runMigrations } from '../db/migrate.ts';
import { environment } from './environment.ts';

export async function migrate(): Promise<void> {
  const names = await runMigrations(engineSettings(environment()).MYSQL_URL);
  console.log(names.length > 0 ? `Applied ${names.join(', ')}.` : 'The database is up to date.');
}
