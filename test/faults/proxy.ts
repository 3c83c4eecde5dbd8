import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { freePort, LOOPBACK } from '../../scripts/services/ports.ts';

/**
 * A link to a service on this machine that can be broken. `url` is the service's own, through the link.
 * `tap(bytes, direction)` sees each chunk before it is passed on, `up` to the service or `down` from it.
 */
export async function startProxy(serviceUrl) {
  const url = new URL(serviceUrl);
  const servicePort = Number(url.port);
  const connections = new Set();
  let state = 'whole';

  function hangUp(connection) {
    connections.delete(connection);
    for (const socket of connection.sockets) socket.destroy();
  }

  function relay(connection, from, to, direction) {
    from.on('error', () => {});
    from.on('data', (bytes) => {
      proxy.tap(bytes, direction);
      if (connection.isSilent) proxy.swallowedBytes += bytes.length;
      else to?.write(bytes);
    });
    from.on('close', () => {
      // A silent link does not even tell one end that the other has left.
      if (!connection.isSilent) to.end();
      if (connection.sockets.every(({ destroyed }) => destroyed)) connections.delete(connection);
    });
  }

  const server = createServer({ noDelay: true }, (client) => {
    if (state === 'cut') {
      proxy.refused++;
      return void client.resetAndDestroy();
    }
    const service = state === 'whole' ? connect({ host: LOOPBACK, port: servicePort, noDelay: true }) : null;
    const connection = { sockets: service ? [client, service] : [client], isSilent: !service };
    connections.add(connection);
    relay(connection, client, service, 'up');
    if (service) relay(connection, service, client, 'down');
  });
  url.port = String(await freePort());
  await once(server.listen(Number(url.port), LOOPBACK), 'listening');

  const proxy = {
    url: url.href,
    swallowedBytes: 0,
    refused: 0,
    tap(_bytes, _direction) {},
    /** Ends every connection and refuses new ones. Gives how many there were. */
    cut() {
      state = 'cut';
      proxy.refused = 0;
      const { size } = connections;
      connections.forEach(hangUp);
      return size;
    },
    /** Swallows everything, as a firewall that has forgotten its connections does. */
    silence() {
      state = 'silent';
      proxy.swallowedBytes = 0;
      for (const connection of connections) connection.isSilent = true;
    },
    /** New connections work again. Those that went silent stay so: their ends must notice by themselves. */
    heal() {
      state = 'whole';
    },
    async stop() {
      proxy.cut();
      await once(server.close(), 'close');
    },
  };
  return proxy;
}
