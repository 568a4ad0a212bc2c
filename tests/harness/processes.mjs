import { spawn } from 'node:child_process';
import { once } from 'node:events';

const lastRites = new Set();

/** Runs `action` when this process ends, however it does. Returns a function that calls it off. */
export function atExit(action) {
  lastRites.add(action);
  return () => lastRites.delete(action);
}

process.on('exit', () => [...lastRites].reverse().forEach((action) => action()));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

export function kill(pid, signal = 'SIGKILL') {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/** A child in a group of its own. `child.end()` ends the whole group, as does our own exit. */
export function startProcess(command, args, options, signal = 'SIGKILL') {
  const child = spawn(command, args, { ...options, detached: true });
  if (!child.pid) throw new Error(`cannot run ${command}; scripts/test installs what the tests need`);
  const callOff = atExit(() => kill(-child.pid, signal));
  child.exited = once(child, 'exit').finally(callOff);
  child.end = () => {
    if (child.exitCode === null && child.signalCode === null) kill(-child.pid, signal);
    return child.exited;
  };
  return child;
}

/** A screen of our own. Headless Chrome would hide how background tabs really behave. */
export async function startDisplay() {
  const flags = ['-displayfd', '3', '-screen', '0', '1440x1100x24', '-nolisten', 'tcp', '-noreset'];
  const server = startProcess('Xvfb', flags, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] }, 'SIGTERM');
  const [number] = await once(server.stdio[3], 'data');
  return { name: `:${String(number).trim()}`, close: server.end };
}
