import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readlinkSync } from 'node:fs';
import { IS_LINUX, IS_WINDOWS } from './systems.mjs';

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

/** Windows has no groups, so there the process's descendants are ended with it. */
function killGroup(pid, signal) {
  if (IS_WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  else kill(-pid, signal);
}

function outputOf(command, ...args) {
  return spawnSync(command, args, { encoding: 'utf8' }).stdout;
}

/** A record may name a hub that has died, and whose id another process has taken since. */
export function isHub(pid, home) {
  if (IS_WINDOWS) return outputOf('tasklist', '/fi', `pid eq ${pid}`).includes('tabwright');
  if (!IS_LINUX) return outputOf('ps', '-ww', '-o', 'command=', '-p', String(pid)).includes(' hub ');
  try {
    return (
      readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('\0hub\0') && readlinkSync(`/proc/${pid}/cwd`) === home
    );
  } catch {
    return false;
  }
}

/** Whether the process has ended and closed its sockets. Its parent may not have collected it yet. */
export function isDead(pid) {
  if (IS_WINDOWS) return !outputOf('tasklist', '/fo', 'csv', '/fi', `pid eq ${pid}`).includes(`"${pid}"`);
  if (!IS_LINUX) return /^\s*(Z|$)/.test(outputOf('ps', '-o', 'state=', '-p', String(pid)));
  try {
    // A dying process loses its command line before its sockets, which close with its last thread.
    return /State:\tZ[^]*Threads:\t1\n/.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch {
    return true;
  }
}

/** A child in a group of its own. `child.end()` ends the whole group, as does our own exit. */
export function startProcess(command, args, options, signal = 'SIGKILL') {
  const child = spawn(command, args, { ...options, detached: !IS_WINDOWS });
  if (!child.pid) throw new Error(`cannot run ${command}; scripts/test installs what the tests need`);
  const callOff = atExit(() => killGroup(child.pid, signal));
  child.exited = once(child, 'exit').finally(callOff);
  child.end = () => {
    if (child.exitCode === null && child.signalCode === null) killGroup(child.pid, signal);
    return child.exited;
  };
  return child;
}

/** A screen of our own on Linux, and the desktop elsewhere. Headless Chrome would hide how background tabs really behave. */
export async function startDisplay() {
  if (!IS_LINUX) return { name: undefined, close() {} };
  const flags = ['-displayfd', '3', '-screen', '0', '1440x1100x24', '-nolisten', 'tcp', '-noreset'];
  const server = startProcess('Xvfb', flags, { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] }, 'SIGTERM');
  const [number] = await once(server.stdio[3], 'data');
  return { name: `:${String(number).trim()}`, close: server.end };
}
