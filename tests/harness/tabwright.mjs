// The binary under test, with a home and a port of its own.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { atExit, isDead, isHub, kill } from './processes.mjs';
import { IS_WINDOWS } from './systems.mjs';
import { until } from './wait.mjs';

const PROGRAM = resolve(process.env.TABWRIGHT_BIN ?? join(import.meta.dirname, '../../target/debug/tabwright'));
const BINARY = IS_WINDOWS ? PROGRAM.replace(/(\.exe)?$/, '.exe') : PROGRAM;

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A folder that goes when this process ends. */
export function temporaryFolder() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'tw-')));
  atExit(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export class Tabwright {
  binary = BINARY;

  /** `ports` is the value of TABWRIGHT_PORT. */
  static async create(ports) {
    const tabwright = new Tabwright();
    tabwright.home = join(temporaryFolder(), 'home');
    tabwright.port = ports ?? (await freePort());
    // No DBUS address, so that no test touches the user's keyring.
    tabwright.env = { PATH: process.env.PATH, TABWRIGHT_HOME: tabwright.home, TABWRIGHT_PORT: String(tabwright.port) };
    atExit(() => tabwright.hub() && kill(tabwright.hub().pid));
    return tabwright;
  }

  /** Runs a command to its end: `{ code, stdout, stderr }`. `options`: input, env, cwd. */
  run(args, { input = '', env, ...options } = {}) {
    return new Promise((done) => {
      const settings = { env: { ...this.env, ...env }, timeout: 90_000, maxBuffer: Infinity, ...options };
      const child = execFile(this.binary, args, settings, (error, stdout, stderr) =>
        done({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
      );
      child.stdin.on('error', () => {}).end(input);
    });
  }

  /** The output of a command that must succeed. */
  async ok(...args) {
    const { code, stdout, stderr } = await this.run(args);
    assert.equal(code, 0, `tabwright ${args.join(' ')} gave ${code}: ${stdout}${stderr}`);
    return stdout.trimEnd();
  }

  read(name) {
    return readFileSync(join(this.home, name), 'utf8');
  }

  /** `{ pid, port, version }` of the running hub, if there is one. */
  hub() {
    try {
      const record = JSON.parse(this.read('hub.json'));
      return isHub(record.pid, this.home) ? record : undefined;
    } catch {
      return undefined;
    }
  }

  /** Ends the hub with no warning. */
  async killHub() {
    const hub = this.hub();
    if (!hub) return;
    kill(hub.pid);
    await until(() => isDead(hub.pid), 'the hub to die');
  }
}
