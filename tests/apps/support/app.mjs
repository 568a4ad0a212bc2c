import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startProcess } from '../../harness/processes.mjs';
import { freePort, temporaryFolder } from '../../harness/tabwright.mjs';
import { until } from '../../harness/wait.mjs';

const START_LIMIT_MS = 60_000;

/** An app's server, with a loopback port and a temporary folder that is also its home. */
export class App {
  host = '127.0.0.1';
  folder = temporaryFolder();
  /** No other variable is passed on, so that the app finds none of the developer's settings. */
  env = { PATH: process.env.PATH, HOME: this.folder, TMPDIR: this.folder, LANG: 'C.UTF-8' };

  static async create() {
    return Object.assign(new App(), { port: await freePort() });
  }

  url(path = '') {
    return `http://${this.host}:${this.port}${path}`;
  }

  path(name) {
    return join(this.folder, name);
  }

  /** Writes text, or anything else as JSON. Returns the file's path. */
  write(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), typeof content === 'string' ? content : JSON.stringify(content));
    return this.path(name);
  }

  read(name) {
    return readFileSync(this.path(name), 'utf8');
  }

  /** The values in a file with one line of JSON for each. */
  records(name) {
    const lines = existsSync(this.path(name)) ? this.read(name).split('\n') : [];
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  }

  /** Runs the server until the test `t` ends. Resolves once `readyPath` answers with success. */
  async start(t, command, args, { readyPath = '/', env, stopSignal } = {}) {
    const options = { cwd: this.folder, env: { ...this.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] };
    const server = startProcess(command, args.map(String), options, stopSignal);
    t.after(server.end);
    let output = '';
    for (const stream of [server.stdout, server.stderr]) stream.on('data', (chunk) => (output += chunk));

    const isReady = async () => {
      if (server.exitCode !== null || server.signalCode !== null) throw new Error(`${command} ended`);
      const response = await fetch(this.url(readyPath)).catch(() => undefined);
      await response?.body?.cancel();
      return response?.ok;
    };
    await until(isReady, `${command} to answer`, START_LIMIT_MS).catch((error) => {
      throw new Error(`${error.message}. Its output:\n${output}`);
    });
  }
}
