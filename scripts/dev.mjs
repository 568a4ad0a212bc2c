// The loop behind scripts/dev. Its arguments are passed to `tabwright browser`.
import { spawn, spawnSync } from 'node:child_process';
import { watch } from 'node:fs';

const BINARY = `${process.env.CARGO_TARGET_DIR ?? 'target'}/debug/tabwright`;
const DEBOUNCE_MS = 150;

const succeeds = (command, ...args) => spawnSync(command, args, { stdio: 'inherit' }).status === 0;
let hub;
let browser;

function rebuild() {
  if (!succeeds('node', 'web/build.mjs') || !succeeds('cargo', 'build', '--workspace')) return;
  succeeds(BINARY, 'stop');
  hub = spawn(BINARY, ['hub'], { stdio: 'inherit' });
  browser ??= spawn(BINARY, ['browser', ...process.argv.slice(2)], { stdio: 'inherit' }).on('exit', quit);
  const { TABWRIGHT_HOME, TABWRIGHT_PORT } = process.env;
  console.log(`Try: TABWRIGHT_HOME=${TABWRIGHT_HOME} TABWRIGHT_PORT=${TABWRIGHT_PORT} ${BINARY} call tabs_context`);
}

function quit() {
  hub?.kill();
  browser?.kill();
  process.exit();
}

let timer;
for (const folder of ['crates', 'web']) {
  watch(folder, { recursive: true }, (_, name) => {
    if (/(^|[\\/])dist([\\/]|$)/.test(name)) return;
    clearTimeout(timer);
    timer = setTimeout(rebuild, DEBOUNCE_MS);
  });
}
process.on('SIGINT', quit).on('SIGTERM', quit);
rebuild();
