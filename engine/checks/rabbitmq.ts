import type { ChannelModel } from 'amqplib';
import { within } from '../../core/deadline.ts';
import { HEARTBEAT_SECONDS, parseAmqpUrl } from '../../core/urls/amqp.ts';
import { connectBroker, declareQueues, queueOf, SETUP_MS } from '../queue/link.ts';
import { distinct, type Finding, fatal, outage, unreachable, warning } from './finding.ts';

const ACCESS_REFUSED = 403;
const PRECONDITION_FAILED = 406;

type BrokerError = Error & { code?: number | string };

const permissionsFor = (namespace: string): string =>
  `Give it configure and read on ^${namespace}\\., and write on ^amq\\.default$`;

function findingFor(error: BrokerError, url: URL, namespace: string): Finding {
  const [, reply = error.message] = /with message "(?:[A-Z_]+ - )?(.*)"/.exec(error.message) ?? [];
  if (/Handshake terminated.*ACCESS-REFUSED/.test(error.message))
    return fatal('RabbitMQ refused the login in AMQP_URL', 'Check the user and the password');
  // The broker says which of these it is, but amqplib does not pass that on.
  if (error.message.includes('Expected ConnectionOpenOk')) {
    return fatal(
      `RabbitMQ refused the virtual host "${url.pathname.slice(1) || '/'}" in AMQP_URL`,
      'Check that it exists and runs, that the user has permissions in it, and that no connection limit is reached',
    );
  }
  if (error.code === ACCESS_REFUSED) {
    const deed = reply.includes('exchange') ? 'publish' : 'declare the queues';
    return fatal(`The user in AMQP_URL may not ${deed}: ${reply}`, permissionsFor(namespace));
  }
  if (error.code === PRECONDITION_FAILED)
    return fatal(
      `RabbitMQ refused a queue: ${reply}`,
      'Delete the queue that is in the way, or lift the limit',
    );
  return unreachable(`RabbitMQ (${url.host})`, 'AMQP_URL', error as NodeJS.ErrnoException);
}

/** Neither puts a message in the queue nor takes one out, so it is safe during a sale. */
async function tryOut(connection: ChannelModel, namespace: string): Promise<Finding[]> {
  const channel = await connection.createConfirmChannel();
  // A confirm that fails says only that the channel closed. The reason comes as this event, just before.
  await new Promise((resolve, reject) => {
    channel.on('error', reject);
    declareQueues(channel, namespace)
      .then(() => channel.sendToQueue(`${namespace}.nowhere`, Buffer.alloc(0), {}, resolve))
      .catch(reject);
  });
  // The broker checks the permission first, and only then refuses a priority that is no number.
  const consuming = channel.consume(queueOf(namespace), () => {}, { arguments: { 'x-priority': 'none' } });
  if ((await consuming.catch(({ code }: BrokerError) => code)) !== ACCESS_REFUSED) return [];
  return [warning('The user in AMQP_URL may not consume, as a worker must', permissionsFor(namespace))];
}

async function checkBroker(url: URL, namespace: string): Promise<Finding[]> {
  const socket = new AbortController();
  let connection: ChannelModel | undefined;
  const found = new Promise<Finding[]>((resolve, reject) => {
    const onAlarm = (why: string): void =>
      resolve([outage(`RabbitMQ blocks publishers: it is ${why}`, 'Give it more memory or disk')]);
    connectBroker(url, socket.signal)
      .then((opened) => {
        connection = opened.on('error', reject).on('blocked', onAlarm);
        return tryOut(connection, namespace);
      })
      .then(resolve, reject);
  }).catch((error: BrokerError) => [findingFor(error, url, namespace)]);
  const late = outage(`RabbitMQ (${url.host}) does not answer`, 'Check that most nodes of its cluster run');
  const findings = await within(SETUP_MS, found, [late]);
  await within(500, Promise.allSettled([connection?.close()]), undefined);
  socket.abort();
  return findings;
}

function* inOptions({ searchParams }: URL): Generator<Finding> {
  const heartbeat = Number(searchParams.get('heartbeat'));
  if (heartbeat === 0 || heartbeat > HEARTBEAT_SECONDS)
    yield warning(`With heartbeat=${heartbeat} in AMQP_URL, a frozen part is noticed late`, 'Leave it out');
}

export async function checkRabbitmq(text: string, namespace: string): Promise<Finding[]> {
  const urls = parseAmqpUrl(text);
  const byBroker = await Promise.all(urls.map((url) => checkBroker(url, namespace)));
  const isHopeless = byBroker.every((found) => found.some(({ severity }) => severity === 'fatal'));
  // The brokers are tried in turn, so one that may serve is enough for a start.
  const found = [...byBroker.flat(), ...urls.flatMap((url) => [...inOptions(url)])].map((finding) =>
    finding.severity === 'fatal' && !isHopeless ? warning(finding.cause, finding.cure) : finding,
  );
  return distinct(found);
}
