import { once } from 'node:events';
import { createServer, IncomingMessage, type RequestListener, type Server, ServerResponse } from 'node:http';
import { type AddressInfo, Server as NetServer } from 'node:net';
import type { Express } from 'express';
import { within } from '../../core/deadline.ts';
import type { ServerSettings } from '../../core/settings.ts';

const MAX_CONNECTIONS = 50_000;
/** A kept-alive client gets this long to send one more request, and be told in the answer to reconnect. */
const GRACE_MS = 1000;
const DRAIN_MS = 2000;

export type Site = { app: Express; onRequest: RequestListener; onConnection: () => void };
export type Listener = { url: string; stop(endWaits: () => void): Promise<void> };

function serverFor(app: Express): Server {
  // Express swaps the prototype of each request and response, which costs more than all the rest of a
  // small call. Objects that are born with that prototype make the swap a no-op.
  class Request extends IncomingMessage {}
  class Response extends ServerResponse<Request> {}
  app.request = Object.setPrototypeOf(Request.prototype, app.request);
  app.response = Object.setPrototypeOf(Response.prototype, app.response);

  const server = createServer({
    IncomingMessage: Request,
    ServerResponse: Response as typeof ServerResponse,
    headersTimeout: 10_000,
    requestTimeout: 30_000,
    connectionsCheckingInterval: 2000,
    // Longer than a load balancer's usual minute, so that it is never us who close a connection under it.
    keepAliveTimeout: 65_000,
  });
  server.maxConnections = MAX_CONNECTIONS;
  return server;
}

export async function listen(
  { app, onRequest, onConnection }: Site,
  { HOST: host, PORT: port }: ServerSettings,
): Promise<Listener> {
  const server = serverFor(app).on('request', onRequest).on('connection', onConnection);
  await once(server.listen({ host, port, backlog: MAX_CONNECTIONS }), 'listening');
  const address = server.address() as AddressInfo;

  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${address.port}`,
    async stop(endWaits): Promise<void> {
      server.prependListener('request', (_request, response) => (response.shouldKeepAlive = false));
      // The http module's own close would cut idle connections at once, under a request that is on its way.
      const closed = new Promise((resolve) => NetServer.prototype.close.call(server, resolve));
      await within(GRACE_MS, closed, undefined);
      endWaits();
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      await within(DRAIN_MS, closed, undefined);
      clearInterval(sweep);
      server.close().closeAllConnections();
    },
  };
}
