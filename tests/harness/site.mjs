import { execFileSync } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';
import { within } from './wait.mjs';

/** Each is a different site to Chrome, and agents are allowed on them all. */
export const HOSTS = ['127.0.0.1', 'localhost', '127.0.0.2'];
/** Served as well, but no agent has been allowed on it. The same goes for any name under `.test`. */
export const UNGRANTED_HOST = '127.0.0.3';

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.json': 'application/json',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain; charset=utf-8',
};

/** A loopback web server for one test. */
export class Site {
  /** Every request so far: `{ method, url, host, path, query, headers, body, bytes }`. */
  requests = [];
  /** The underlying HTTP servers, for WebSocket upgrades. */
  servers = [];
  #routes = new Map();
  #folders = new Map();
  #arrivals = new EventEmitter().setMaxListeners(0);
  #pages = 0;

  static async start() {
    const site = new Site();
    try {
      for (const address of ['127.0.0.1', '127.0.0.2', UNGRANTED_HOST]) {
        const server = createServer((request, response) => site.#answer(request, response));
        site.servers.push(server);
        await once(server.listen(site.port ?? 0, address), 'listening');
        site.port = server.address().port;
      }
      return site;
    } catch (error) {
      site.close();
      if (error.code !== 'EADDRINUSE') throw error;
      return Site.start();
    }
  }

  url(path = '/', host = HOSTS[0]) {
    return `http://${host}:${this.port}${path}`;
  }

  /** Serves `html` at a new path, and returns its URL. */
  page(html, host) {
    return this.route(`/page-${++this.#pages}`, html, host);
  }

  /**
   * Serves `path` on every host, and returns its URL on `host`. `content` is text (typed by the path's ending, else
   * HTML), a Buffer, an object (JSON), or a function of `(request, response)` that returns one of those or answers
   * for itself.
   */
  route(path, content, host) {
    this.#routes.set(path, content);
    return this.url(path, host);
  }

  /** Serves a folder's files under `prefix`, and returns that URL. */
  folder(prefix, folder) {
    this.#folders.set(prefix, folder);
    return this.url(prefix);
  }

  /** The URL of a page of the toolchain's documentation, such as `std/vec/struct.Vec.html`. */
  rustDocs(path) {
    const sysroot = execFileSync('rustc', ['--print', 'sysroot'], { encoding: 'utf8' }).trim();
    return this.folder('/rust/', join(sysroot, 'share/doc/rust/html')) + path;
  }

  /** The requests so far for a path, or that satisfy a function. */
  requestsTo(match) {
    return this.requests.filter(typeof match === 'function' ? match : ({ path }) => path === match);
  }

  /** Resolves with the `count`th such request, whether it has arrived already or is still to come. */
  async received(match, count = 1) {
    while (this.requestsTo(match).length < count) await within(once(this.#arrivals, 'request'), `a request: ${match}`);
    return this.requestsTo(match)[count - 1];
  }

  async #answer(incoming, response) {
    const bytes = await incoming.toArray().then(Buffer.concat, () => null);
    if (!bytes) return;
    const { method, headers } = incoming;
    const { href: url, hostname: host, pathname: path, searchParams } = new URL(incoming.url, `http://${headers.host}`);
    const query = Object.fromEntries(searchParams);
    const request = { method, url, host, path, query, headers, bytes, body: bytes.toString() };
    if (path !== '/favicon.ico') this.requests.push(request);
    this.#arrivals.emit('request');

    const route = this.#routes.get(path) ?? (await this.#file(path));
    // Pages can report to any path without a route.
    if (route === undefined) return response.writeHead(method === 'GET' ? 404 : 200).end();
    const content = typeof route === 'function' ? await route(request, response) : route;
    if (content === undefined || content === response || response.headersSent) return;
    const isJson = typeof content !== 'string' && !Buffer.isBuffer(content);
    const type = TYPES[isJson ? '.json' : extname(path) || '.html'] ?? 'application/octet-stream';
    if (!response.hasHeader('content-type')) response.setHeader('content-type', type);
    const lacksDoctype = typeof content === 'string' && response.getHeader('content-type') === TYPES['.html'];
    const prologue = lacksDoctype && !/^\s*<!doctype/i.test(content) ? '<!doctype html>' : '';
    response.end(isJson ? JSON.stringify(content) : prologue ? prologue + content : content);
  }

  async #file(path) {
    const [prefix, folder] = [...this.#folders].find(([prefix]) => path.startsWith(prefix)) ?? [];
    return folder && readFile(join(folder, normalize(`/${path.slice(prefix.length)}`))).catch(() => undefined);
  }

  close() {
    for (const server of this.servers) server.close().closeAllConnections();
  }
}
