#!/usr/bin/env node
import './keep-ticks-fast.ts';
import { createRequire } from 'node:module';
import { Command, InvalidArgumentError, Option } from 'commander';
import { roles } from '../core/roles.ts';

// Commands are imported only when they run: that keeps --help quick, and under pm2's cluster mode it puts
// these handlers in place before anything can fail. There an unhandled rejection would not end the process.
async function fail(error: unknown): Promise<never> {
  console.error((await import('./describe-error.ts')).describeError(error));
  process.exit(1);
}
process.on('unhandledRejection', (error) => void fail(error));
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has seen enough.
  if (error.code === 'EPIPE') process.exit();
  void fail(error);
});

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1.');
  return Number(text);
}

function percent(text: string): number {
  if (!/^(100|\d{1,2})%?$/.test(text))
    throw new InvalidArgumentError('It must be a whole percentage, 0 to 100.');
  return Number.parseInt(text, 10);
}

const repeatable = (text: string, earlier: string[] = []): string[] => [...earlier, text];

const { version, description } = createRequire(import.meta.url)('#package') as Record<
  'version' | 'description',
  string
>;
const program = new Command('seckill')
  .description(description)
  .version(version)
  .showHelpAfterError('Add --help to see how it is used.')
  .addHelpText(
    'after',
    `
Settings come from the environment and .env. In the folder of "seckill dev", the
commands doctor, preload, audience, token, key, audit and rehearse default to its
settings.`,
  );

program
  .command('dev')
  .description('Run everything on this machine, with sample sales and an example shop')
  .addHelpText(
    'after',
    `
It needs no settings. MySQL, Redis and RabbitMQ are installed and started
privately, except those named by MYSQL_URL, REDIS_URL or AMQP_URL. PORT moves
the server from 3000. Data is kept in .seckill/; delete that to start afresh.`,
  )
  .action(async () => (await import('./dev/dev.ts')).dev());

program
  .command('init')
  .description('Write a .env with fresh secrets, unless there is one')
  .action(async () => (await import('./init.ts')).init());

program
  .command('migrate')
  .description('Create the database at MYSQL_URL, or bring it up to date; safe to repeat')
  .action(async () => (await import('./migrate.ts')).migrate());

program
  .command('doctor')
  .description('Try out the settings and the three services; exit with 1 and name each fault and its cure')
  .addHelpText(
    'after',
    `
Run it where the servers run, with their settings. It is safe during a sale: it
declares the two queues, and changes nothing else.`,
  )
  .action(async () => (await import('./doctor.ts')).doctor());

program
  .command('server')
  .description('Serve the API and the pages; run any number')
  .addHelpText(
    'after',
    `
It needs MYSQL_URL, REDIS_URL, AMQP_URL, SECKILL_SECRET, SECKILL_ADMIN_TOKEN, and
SECKILL_JWT_SECRET or SECKILL_JWKS_URL. It listens on HOST and PORT (127.0.0.1
and 3000), and on SIGINT or SIGTERM finishes its requests before it ends.`,
  )
  .action(async () => (await import('./server.ts')).server());

program
  .command('worker')
  .description('Settle claims, apply deadlines and deliver events; run one or more')
  .addHelpText(
    'after',
    `
It needs MYSQL_URL, REDIS_URL and AMQP_URL; give it the same settings as the
servers. On SIGINT or SIGTERM it finishes its batch before it ends.`,
  )
  .action(async () => (await import('./worker.ts')).worker());

program
  .command('preload')
  .description('Create or update sales from a file, all or none')
  .argument('<file>', 'CSV, xlsx or JSON')
  .option('--dry-run', 'show the values as they were read and what would change, and write nothing')
  .option('--expect <fingerprint>', 'of a dry run: write only if the changes are still just those')
  .option('--time-zone <zone>', 'of times without an offset, such as Asia/Shanghai')
  .option('--encoding <name>', 'of a text file that is not UTF-8, such as gbk')
  .option('--map <theirs=ours>', "read the file's column as one of ours; may repeat", repeatable)
  .option('--set <ours=value>', 'give every row this value; may repeat', repeatable)
  .option('--ignore-unknown', 'leave out the columns that are not known')
  .addHelpText(
    'after',
    `
The columns are id, title, price (as in 19.90), currency, stock, starts_at and
ends_at, and any optional field of a sale. Stock is the total on offer, so
loading a file again never resets a running sale.

The product exports of Shopify and WooCommerce need no --map:
  seckill preload products.csv --ignore-unknown --time-zone UTC --set currency=USD \\
    --set 'starts_at=2030-03-01 10:00' --set 'ends_at=2030-03-01 12:00'`,
  )
  .action(async (file, options) => (await import('./preload.ts')).preload(file, options));

program
  .command('audience')
  .description('Manage the sets of buyers that a sale can be for')
  .command('load')
  .description('Add the user ids of a file to an audience, which is created if it is new; safe to repeat')
  .argument('<id>', "the audience's id")
  .argument('<file>', 'one id a line, or CSV with a header such as user_id')
  .option('--title <title>', 'what buyers see it called (default: its id)')
  .option('--column <header>', 'of the ids, in a file with several columns')
  .option('--encoding <name>', 'of a file that is not UTF-8, such as gbk')
  .option('--dry-run', 'show how the file is read, and write nothing')
  .action(async (id, file, options) => (await import('./audience.ts')).load(id, file, options));

program
  .command('token')
  .description("Sign buyers' tokens with SECKILL_JWT_SECRET, for curl, JMeter or k6")
  .argument('<user>', "the buyer's user id")
  .option('--count <n>', 'one token a line, for the users <user>-1 to <user>-<n>', wholeNumber)
  .option('--name <name>', 'what other users see')
  .option('--hours <n>', 'how long a token is good for', wholeNumber, 24)
  .action(async (user, options) => (await import('./token.ts')).token(user, options));

const key = program.command('key').description('Manage named keys for the admin API and the console');
key
  .command('create')
  .description('Create a key and print it, this once')
  .argument('<name>', 'who holds it, as the history will say')
  .addOption(new Option('--role <role>', 'what it may do').choices(roles).makeOptionMandatory())
  .addHelpText(
    'after',
    `
Roles:
  admin   everything
  editor  sales
  shop    orders, payments, campaign members and the statement
  viewer  reads everything, changes nothing
  monitor /metrics and nothing else`,
  )
  .action(async (name, options) => (await import('./key.ts')).create(name, options));
key
  .command('list')
  .description('List the keys, revoked ones included')
  .action(async () => (await import('./key.ts')).list());
key
  .command('revoke')
  .description('Stop a key from working')
  .argument('<name>', 'as "seckill key list" shows it')
  .action(async (name) => (await import('./key.ts')).revoke(name));

program
  .command('audit')
  .description('Check that stock and money add up; exit with 1 if they do not')
  .argument('[id]', 'one sale or envelope instead of all')
  .option('--json', 'print the whole report as JSON')
  .action(async (id, options) => (await import('./audit.ts')).audit(id, options));

program
  .command('rehearse')
  .description('Run a mock sale against a deployment and report its capacity')
  .option('--url <address>', 'of the deployment (default: from HOST and PORT)')
  .option('--buyers <n>', 'size of the crowd (default: 10000, or one for each token)', wholeNumber)
  .option('--stock <n>', 'units on offer', wholeNumber, 1000)
  .option('--repeat-clickers <percent>', 'share of buyers who click five times', percent, 10)
  .option('--connections <n>', 'buyers under way at once', wholeNumber, 500)
  .option('--per-second <n>', 'buyers arrive at this rate, not as fast as they are answered', wholeNumber)
  .option('--seconds <n>', 'nobody arrives after this long', wholeNumber, 60)
  .option(
    '--queue <seconds>',
    'sell by a queue that starts this long after the first buyer arrives',
    wholeNumber,
  )
  .option('--orders-per-second <n>', "the queue's pace (default: no limit)", wholeNumber)
  .option('--poll', 'buyers poll for their result instead of asking to wait')
  .option('--fresh', 'every buyer opens a new connection')
  .option('--tokens <file>', "buyers' tokens, one a line, for where SECKILL_JWT_SECRET is not at hand")
  .option('--json', 'print the report as JSON')
  .addHelpText(
    'after',
    `
It needs SECKILL_ADMIN_TOKEN. Its sale is hidden from buyers, sends the shop no
events, stays out of the statement, and is removed afterwards, also on Ctrl-C.
The load is real, so do not rehearse during a sale. For a true figure, run it from
another machine. It exits with 1 if the audit fails or claims are left queued.`,
  )
  .action(async (options) => (await import('./rehearse.ts')).rehearse(options));

await program.parseAsync().catch(fail);
