import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { freePort, LOOPBACK } from '../../../scripts/services/ports.ts';

/** An address that can be moved, as a name in DNS can: connections that are open stay where they were. */
export async function startAddress(serviceUrl) {
  const url = new URL(serviceUrl);
  let port = Number(url.port);
  const links = new Set<{ port: number; hangUp(): void }>();
  const server = createServer({ noDelay: true }, (client) => {
    const service = connect({ host: LOOPBACK, port, noDelay: true });
    const link = { port, hangUp: () => [client, service].forEach((socket) => socket.destroy()) };
    links.add(link);
    client.on('error', link.hangUp).pipe(service).on('error', link.hangUp).pipe(client);
    client.on('close', () => links.delete(link));
  });
  url.port = String(await freePort());
  await once(server.listen(Number(url.port), LOOPBACK), 'listening');
  return {
    url: url.href,
    moveTo: (node) => void (port = node.port),
    connectionsTo: (node) => [...links].filter((link) => link.port === node.port).length,
    async stop() {
      for (const link of links) link.hangUp();
      await once(server.close(), 'close');
    },
  };
}
