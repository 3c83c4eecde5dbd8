import { chmodSync, cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

const run = execa({ preferLocal: true, stdio: 'inherit' });
await Promise.all([run`tsc --project tsconfig.build.json`, run`tsx web/build.ts`]);

for (const file of readdirSync('engine', { recursive: true, encoding: 'utf8' })) {
  if (file.endsWith('.lua')) cpSync(join('engine', file), join('dist/engine', file));
}
chmodSync('dist/scripts/seckill.js', 0o755);
