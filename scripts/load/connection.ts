import { connect, isIP, type Socket } from 'node:net';
import { connect as connectSecurely } from 'node:tls';

/** `head` and `body` hold one character per byte. Status 0 means that the connection was lost. */
export type Reply = { status: number; head: string; body: string };

const LOST: Reply = { status: 0, head: '', body: '' };

/** Longer than the 10 s for which a request may ask to wait. */
const SILENCE_MS = 20_000;

/**
 * One HTTP/1.1 connection with one request in flight, reopened when needed. Written on plain sockets
 * because `fetch` and `node:http` spend more CPU on a request than the server that they would measure.
 */
export class Connection {
  readonly #url: URL;
  readonly #buffer: Buffer;
  #socket: Socket | undefined;
  #received = '';
  #answer: ((reply: Reply) => void) | undefined;

  /** Connections may share `buffer`: it is copied out of as soon as it is read into. */
  constructor(url: URL, buffer: Buffer) {
    this.#url = url;
    this.#buffer = buffer;
  }

  send(request: string): Promise<Reply> {
    this.#socket ??= this.#open();
    this.#socket.write(request);
    return new Promise((resolve) => {
      this.#answer = resolve;
    });
  }

  close(): void {
    this.#socket?.destroy();
    this.#socket = undefined;
    this.#finish(LOST);
  }

  #open(): Socket {
    const secure = this.#url.protocol === 'https:';
    const host = this.#url.hostname.replace(/^\[|\]$/g, '');
    const options = {
      host,
      port: Number(this.#url.port) || (secure ? 443 : 80),
      servername: isIP(host) ? undefined : host,
      onread: { buffer: this.#buffer, callback: this.#read.bind(this) },
    };
    const socket: Socket = secure ? connectSecurely(options) : connect(options);
    return socket
      .setTimeout(SILENCE_MS, () => socket.destroy())
      .on('error', () => socket.destroy())
      .on('close', () => this.#socket === socket && this.close());
  }

  #read(length: number): boolean {
    this.#received += this.#buffer.toString('latin1', 0, length);
    const reply = parseReply(this.#received);
    if (reply) {
      this.#finish(reply);
      if (/\nconnection: *close/i.test(reply.head)) this.close();
    }
    return true;
  }

  #finish(reply: Reply): void {
    this.#answer?.(reply);
    this.#answer = undefined;
    this.#received = '';
  }
}

/** Undefined until the whole reply has come. */
function parseReply(text: string): Reply | undefined {
  const headEnd = text.indexOf('\r\n\r\n');
  if (headEnd < 0) return undefined;
  const head = text.slice(0, headEnd);
  const body = parseBody(head, text.slice(headEnd + 4));
  return body === undefined ? undefined : { status: Number(head.slice(9, 12)), head, body };
}

function parseBody(head: string, rest: string): string | undefined {
  const length = /\ncontent-length: *(\d+)/i.exec(head)?.[1];
  if (length) return rest.length < Number(length) ? undefined : rest;
  return /\ntransfer-encoding: *chunked/i.test(head) ? joinChunks(rest) : '';
}

function joinChunks(text: string): string | undefined {
  let body = '';
  for (let at = 0; ; ) {
    const start = text.indexOf('\r\n', at) + 2;
    const size = Number.parseInt(text.slice(at, start), 16);
    if (!(start + size + 2 <= text.length)) return undefined;
    if (size === 0) return body;
    body += text.slice(start, start + size);
    at = start + size + 2;
  }
}
