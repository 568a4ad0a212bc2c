// Keeps one connection to the hub for as long as the worker lives, and keeps the worker alive.
import { toWellFormedJson } from '../../../../handlers';
import type { BrowserHello, ExtensionEvent, FromExtension } from '../../../../protocol';
import { currentPause } from '../pause-state';
import { dial, knock, type ProvenHub } from './handshake';
import { identify } from './identity';
import { pairings } from '../../shared/pairing';
import { answer, sendOn, type ExtensionHandlers } from './relay';
import { reloadIfOutdated } from './upgrade';

/** Chrome ends a worker after 30 s without traffic or an API call. */
const KEEP_ALIVE_MS = 20_000;
const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 1000;

export type ConnectionState =
  | { kind: 'connected'; port: number; hubVersion: string }
  /** No hub is running. One starts with the first agent. */
  | { kind: 'noHub' }
  /** A hub answers, but this extension is not paired with it. */
  | { kind: 'refused'; port: number }
  | { kind: 'unpaired' };

export interface Service {
  handlers: ExtensionHandlers;
  /** Lets go of what a hub that has gone was holding. */
  release: () => Promise<void>;
}

let socket: WebSocket | undefined;
let state: ConnectionState = { kind: 'noHub' };
const watchers: ((state: ConnectionState) => void)[] = [];

export const connectionState = () => state;

export function onConnectionChange(watcher: (state: ConnectionState) => void): void {
  watchers.push(watcher);
}

function setState(next: ConnectionState): void {
  if (JSON.stringify(next) === JSON.stringify(state)) return;
  state = next;
  for (const watcher of watchers) watcher(next);
}

/** Does nothing while there is no hub. */
export function send(message: FromExtension): void {
  if (socket) sendOn(socket, message);
}

export const emit = (event: ExtensionEvent) => send({ event });

/** Connects afresh, so that a new pairing or profile name takes effect. */
export const reconnect = () => socket?.close();

async function findHub(): Promise<ProvenHub | ConnectionState> {
  const candidates = await pairings();
  let outcome: ConnectionState = { kind: candidates.length ? 'noHub' : 'unpaired' };
  for (const { ports, secret } of candidates) {
    // All at once, so that a silent stranger on one port does not hold up the others.
    for (const { port, answered } of ports.map((port) => ({ port, answered: knock(port) }))) {
      const door = await answered;
      if (door === 'noHub') continue;
      const hub = door === 'open' && (await dial(port, secret));
      if (hub) return hub;
      outcome = { kind: 'refused', port };
    }
  }
  return outcome;
}

async function serve(hub: ProvenHub, handlers: ExtensionHandlers): Promise<void> {
  const { version_name, version } = chrome.runtime.getManifest();
  const hello: BrowserHello = {
    version: version_name ?? version,
    identity: await identify(),
    pause: await currentPause(),
  };
  if ((await reloadIfOutdated()) || hub.socket.readyState !== WebSocket.OPEN) return hub.socket.close();
  const closed = new Promise((resolve) => (hub.socket.onclose = resolve));
  hub.socket.onmessage = ({ data }: MessageEvent<string>) => void answer(hub.socket, data, handlers);
  hub.socket.send(toWellFormedJson(hello));
  socket = hub.socket;
  setState({ kind: 'connected', port: hub.port, hubVersion: hub.version });
  await closed;
  socket = undefined;
  setState({ kind: 'noHub' });
}

async function connectForever({ handlers, release }: Service): Promise<never> {
  await release();
  for (let pause = FIRST_RETRY_MS; ; pause = Math.min(pause * 1.5, LONGEST_RETRY_MS)) {
    try {
      const found = await findHub();
      if ('socket' in found) {
        const began = Date.now();
        await serve(found, handlers);
        await release();
        if (Date.now() - began > LONGEST_RETRY_MS) pause = FIRST_RETRY_MS;
      } else {
        setState(found);
      }
    } catch (error) {
      console.error('Tabwright could not connect:', error);
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

export function stayConnected(service: Service): void {
  // These listeners exist to have Chrome start the worker: with the browser, and again if it was stopped.
  chrome.runtime.onStartup.addListener(() => {});
  chrome.alarms.onAlarm.addListener(() => {});
  chrome.tabs.onActivated.addListener(() => {});
  chrome.tabs.onCreated.addListener(() => {});
  void chrome.alarms.create('wake', { periodInMinutes: 0.5 });
  setInterval(() => (socket ? send('ping') : void chrome.runtime.getPlatformInfo()), KEEP_ALIVE_MS);
  void connectForever(service);
}
