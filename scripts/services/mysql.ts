import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { createConnection } from 'mysql2/promise';
import { Failure } from '../failure.ts';
import { Daemon } from './daemon.ts';
import { freePort, LOOPBACK } from './ports.ts';
import type { Service, Site } from './site.ts';

/** Made under another name, so that an interrupted run leaves nothing that looks finished. */
async function createData(folder: string, [program = '', ...args]: string[]): Promise<void> {
  const draft = join(folder, 'draft');
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft);
  const { failed, all } = await execa(program, [...args, `--datadir=${draft}`], { all: true, reject: false });
  if (failed) throw new Failure(`mysql could not create its data in ${folder}:\n${all}`);
  renameSync(draft, join(folder, 'data'));
}

/** MySQL or MariaDB, at its default durability. */
export async function prepareMysql({ folder, password, programs }: Site): Promise<Service> {
  const server = programs.serverOf('mysql');
  const isMariadb = basename(server) === 'mariadbd';
  const ownSettings = ['--no-defaults', ...(process.getuid?.() === 0 ? ['--user=root'] : [])];
  if (!existsSync(join(folder, 'data'))) {
    await createData(
      folder,
      isMariadb
        ? [programs.path('mariadb-install-db'), ...ownSettings, '--skip-test-db', '--skip-name-resolve']
        : [server, ...ownSettings, '--initialize-insecure'],
    );
  }

  // Run at every start before any client is let in, so root's empty password never opens anything.
  const accounts = [
    `CREATE USER IF NOT EXISTS 'seckill'@'${LOOPBACK}' IDENTIFIED BY '${password}';`,
    `GRANT ALL ON *.* TO 'seckill'@'${LOOPBACK}';`,
    `ALTER USER 'root'@'localhost' ACCOUNT LOCK;`,
  ];
  writeFileSync(join(folder, 'accounts.sql'), `${accounts.join('\n')}\n`);

  const port = await freePort();
  const command = [
    server,
    ...ownSettings,
    `--datadir=${join(folder, 'data')}`,
    `--init-file=${join(folder, 'accounts.sql')}`,
    `--bind-address=${LOOPBACK}`,
    `--port=${port}`,
    // Relative to the data, because a socket's path may have only about 100 characters.
    '--socket=mysql.sock',
    '--skip-name-resolve',
    '--max-connections=1000',
    // Enough for a draw of a million, which visits its rows at random. Only what is used is taken.
    '--innodb-buffer-pool-size=1G',
    ...(isMariadb ? [] : ['--mysqlx=OFF']),
  ];
  // MySQL 8 wants TLS or its public key for a login, and on loopback nobody can swap that key.
  const urlOf = (database: string): string =>
    `mysql://seckill:${password}@${LOOPBACK}:${port}/${database}?allowPublicKeyRetrieval=true`;
  const probe = async (): Promise<void> => (await createConnection(urlOf(''))).end();
  return { url: urlOf('seckill'), daemon: new Daemon({ name: 'mysql', folder, port, command, probe }) };
}
