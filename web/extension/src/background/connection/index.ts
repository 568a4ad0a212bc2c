// Keeps one connection to the hub for as long as the worker lives, and keeps the worker alive.
import { toWellFormedJson } from '../../../../handlers';
import type { BrowserHello, ExtensionEvent, FromExtension } from '../../../../protocol';
import type { ConnectionState } from '../../shared/messages';
import { loadPause } from '../pause-state';
import { connect, probe, type HubConnection } from './handshake';
import { identify } from './identity';
import { loadPairings } from '../../shared/pairing';
import { handleCall, sendOn, type ExtensionHandlers } from './relay';
import { reloadIfOutdated } from './upgrade';

/** Chrome stops a worker after 30 s without traffic or an API call. */
const KEEP_ALIVE_MS = 20_000;
const MIN_RETRY_DELAY_MS = 50;
const MAX_RETRY_DELAY_MS = 1000;

export interface Service {
  handlers: ExtensionHandlers;
  /** Called at the start and after each disconnection, to release the tabs that a hub was using. */
  release: () => Promise<void>;
}

let socket: WebSocket | undefined;
let state: ConnectionState = { kind: 'noHub' };
const listeners: ((state: ConnectionState) => void)[] = [];

export const connectionState = () => state;

export function onConnectionChange(listener: (state: ConnectionState) => void): void {
  listeners.push(listener);
}

function setState(next: ConnectionState): void {
  if (JSON.stringify(next) === JSON.stringify(state)) return;
  state = next;
  for (const listener of listeners) listener(next);
}

/** Does nothing while there is no hub. */
export function send(message: FromExtension): void {
  if (socket) sendOn(socket, message);
}

export const emit = (event: ExtensionEvent) => send({ event });

/** Connects afresh, so that a new pairing or profile name takes effect. */
export const reconnect = () => socket?.close();

async function findHub(): Promise<HubConnection | ConnectionState> {
  const candidates = await loadPairings();
  let outcome: ConnectionState = { kind: candidates.length ? 'noHub' : 'unpaired' };
  for (const { ports, secret } of candidates) {
    // The ports are probed in parallel, so that another program that never answers does not delay the rest.
    for (const { port, answered } of ports.map((port) => ({ port, answered: probe(port) }))) {
      const status = await answered;
      if (status === 'noHub') continue;
      const hub = status === 'open' && (await connect(port, secret));
      if (hub) return hub;
      outcome = { kind: 'refused', port };
    }
  }
  return outcome;
}

async function serve(hub: HubConnection, handlers: ExtensionHandlers): Promise<void> {
  const { version_name, version } = chrome.runtime.getManifest();
  const hello: BrowserHello = {
    version: version_name ?? version,
    identity: await identify(),
    pause: await loadPause(),
  };
  if ((await reloadIfOutdated()) || hub.socket.readyState !== WebSocket.OPEN) return hub.socket.close();
  const closed = new Promise((resolve) => (hub.socket.onclose = resolve));
  hub.socket.onmessage = ({ data }: MessageEvent<string>) => void handleCall(hub.socket, data, handlers);
  hub.socket.send(toWellFormedJson(hello));
  socket = hub.socket;
  setState({ kind: 'connected', port: hub.port, hubVersion: hub.version });
  await closed;
  socket = undefined;
  setState({ kind: 'noHub' });
}

async function connectForever({ handlers, release }: Service): Promise<never> {
  await release();
  for (let delay = MIN_RETRY_DELAY_MS; ; delay = Math.min(delay * 1.5, MAX_RETRY_DELAY_MS)) {
    try {
      const found = await findHub();
      if ('socket' in found) {
        const began = Date.now();
        await serve(found, handlers);
        await release();
        if (Date.now() - began > MAX_RETRY_DELAY_MS) delay = MIN_RETRY_DELAY_MS;
      } else {
        setState(found);
      }
    } catch (error) {
      console.error('Tabwright could not connect:', error);
    }
    await new Promise((resolve) => setTimeout(resolve, delay));
  }
}

export function stayConnected(service: Service): void {
  // These listeners only exist so that Chrome starts the worker with the browser, and again after stopping it.
  chrome.runtime.onStartup.addListener(() => {});
  chrome.alarms.onAlarm.addListener(() => {});
  chrome.tabs.onActivated.addListener(() => {});
  chrome.tabs.onCreated.addListener(() => {});
  void chrome.alarms.create('wake', { periodInMinutes: 0.5 });
  setInterval(() => (socket ? send('ping') : void chrome.runtime.getPlatformInfo()), KEEP_ALIVE_MS);
  void connectForever(service);
}
