import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Daemon } from '../scripts/services/daemon.ts';
import { freePort } from '../scripts/services/ports.ts';

/** Runs examples/nginx.conf with only its addresses and its folder changed, after an operator's `edit`. */
export async function startNginx(
  folder: string,
  serverPorts: number[],
  edit = (text: string): string => text,
): Promise<{ url: string; stop(): Promise<void> }> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const example = edit(readFileSync(join(import.meta.dirname, '../examples/nginx.conf'), 'utf8'))
    .replace(/127\.0\.0\.1:300(\d)/g, (_, index: number) => `127.0.0.1:${serverPorts[index]}`)
    .replaceAll('listen 80', `listen 127.0.0.1:${port}`)
    .replace('/var/cache', folder);
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (use) => `${use}_temp_path ${use};`,
  );
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; pid master.pid; error_log stderr; worker_processes 2; events {}
    http {
      ${temporary.join(' ')}
      access_log off;
      ${example}
    }`,
  );
  // Started by root, nginx runs its workers as nobody.
  chmodSync(folder, 0o755);

  const daemon = new Daemon({
    name: 'nginx',
    folder,
    port,
    env: { PATH: `${process.env.PATH}:/usr/sbin` },
    command: ['nginx', '-e', 'stderr', '-p', folder, '-c', 'nginx.conf'],
    probe: () => fetch(`${url}/healthz`),
  });
  await daemon.start();
  return { url, stop: () => daemon.stop() };
}
