import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const manual = readFileSync(join(import.meta.dirname, '../../../docs/deploying.md'), 'utf8');
const listedAfter = (pattern) => pattern.exec(manual)[1];

/** The privileges that the manual lists, for a database of this name. */
export function privilegesFor(database) {
  const named = (text) => text.replaceAll('seckill', database);
  return {
    mysql: listedAfter(/^GRANT (.*) ON seckill\.\* TO \w+; +-- servers/m).split(', '),
    migration: listedAfter(/^GRANT (.*) ON seckill\.\* TO \w+; +-- seckill migrate/m).split(', '),
    redis: named(listedAfter(/^ACL SETUSER seckill on >PASSWORD (.*)$/m)).split(' '),
    cluster: listedAfter(/^ACL SETUSER seckill (\+cluster.*)$/m).split(' '),
    rabbitmq: named(listedAfter(/^rabbitmqctl set_permissions -p \S+ seckill '(.*)'$/m)).split("' '"),
  };
}
