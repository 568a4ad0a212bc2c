// Work that the browser does for the page and answers later: storage, cryptography, decoding, and questions to the
// person. These calls are trapped only while an action, or the document's start, waits for them.
import type { Work } from '../../../protocol';
import { bare, listen, NativeProxy } from './builtins';
import { causingAction, currentCause, enter, eventCauses, waitingAction } from './causes';
import { resumingUnder } from './promises';
import { callNative, isNative, ownerNamed, wrap, type Trap } from './wrap';

/** Longer than any action is waited for. */
const OPERATION_MS = 60_000;
/** A lock is often held for as long as the page lives. */
const LOCK_MS = 1000;
/** What the person has already allowed or refused is answered by then. */
const PROMPT_MS = 250;

/** Methods by the global that has them. A name ending in `.` stands for a class's static methods. */
type Methods = Record<string, string>;

const PROMISES: [Work, number, Methods][] = [
  [
    'storage',
    OPERATION_MS,
    {
      Cache: 'add addAll delete keys match matchAll put',
      CacheStorage: 'delete has keys match open',
      CookieStore: 'delete get getAll set',
      StorageManager: 'estimate getDirectory',
      FileSystemDirectoryHandle: 'getDirectoryHandle getFileHandle removeEntry',
      FileSystemFileHandle: 'createWritable getFile',
      FileSystemWritableFileStream: 'write',
      Blob: 'arrayBuffer bytes text',
    },
  ],
  [
    'computation',
    OPERATION_MS,
    {
      SubtleCrypto:
        'decrypt deriveBits deriveKey digest encrypt exportKey generateKey importKey sign unwrapKey verify wrapKey',
      WebAssembly: 'compile compileStreaming instantiate instantiateStreaming',
      BaseAudioContext: 'decodeAudioData',
      OfflineAudioContext: 'startRendering',
      OffscreenCanvas: 'convertToBlob',
      Worklet: 'addModule',
      window: 'createImageBitmap',
    },
  ],
  ['computation', LOCK_MS, { LockManager: 'request', Scheduler: 'postTask', HTMLImageElement: 'decode' }],
  ['notifications', PROMPT_MS, { 'Notification.': 'requestPermission', PushManager: 'subscribe' }],
  ['clipboard', PROMPT_MS, { Clipboard: 'read readText' }],
  ['camera', PROMPT_MS, { MediaDevices: 'getUserMedia' }],
  [
    'choice',
    PROMPT_MS,
    {
      MediaDevices: 'getDisplayMedia',
      CredentialsContainer: 'create',
      Navigator: 'requestMIDIAccess share',
      Bluetooth: 'requestDevice',
      HID: 'requestDevice',
      Serial: 'requestPort',
      USB: 'requestDevice',
    },
  ],
];

/** The events that end the work are fired on the call's result, or on its own object if it has none. */
const EVENTS: [string, string, Methods][] = [
  ['complete', 'abort', { IDBDatabase: 'transaction' }],
  ['success', 'error', { IDBFactory: 'deleteDatabase open' }],
  ['loadend', 'abort', { FileReader: 'readAsArrayBuffer readAsBinaryString readAsDataURL readAsText' }],
];

function wrapAll(methods: Methods, trap: Trap, waiting = waitingAction): void {
  for (const [global, names] of Object.entries(methods)) {
    const owner = global.endsWith('.') ? (Reflect.get(window, global.slice(0, -1)) as object) : ownerNamed(global);
    for (const name of names.split(' ')) if (isNative(owner, name)) wrap(owner, name, () => waiting() && trap);
  }
}

function awaitingPromise(work: Work, patienceMs: number): Trap {
  return (native, self, args) => {
    const cause = currentCause();
    const action = waitingAction();
    const promise = callNative(native, self, args);
    action?.start(promise, work, patienceMs, work !== 'computation');
    return resumingUnder(cause, promise, action);
  };
}

function awaitingEvent(success: string, failure: string): Trap {
  return (native, self, args) => {
    const cause = currentCause();
    const target = (callNative(native, self, args) ?? self) as EventTarget;
    const action = waitingAction();
    const finish = () => action?.finish(target);
    eventCauses.set(target, cause);
    action?.start(target, 'storage', OPERATION_MS);
    listen(target, success, finish);
    listen(target, failure, finish);
    return target === self ? undefined : target;
  };
}

/** For a call whose first two arguments may be callbacks for success and failure. */
function awaitingCallback(work: Work, patienceMs: number): Trap {
  return (native, self, args) => {
    const cause = currentCause();
    const handler = bare({
      get apply() {
        cause.action?.finish(args);
        enter(cause);
        return undefined;
      },
    });
    for (let n = 0; n < 2; n++)
      if (typeof args[n] === 'function') args[n] = new NativeProxy(args[n] as object, handler);
    const result = callNative(native, self, args);
    cause.action?.start(args, work, patienceMs, true);
    return result;
  };
}

export function trackOperations(): void {
  for (const [work, patienceMs, methods] of PROMISES) {
    // A page takes locks and asks for permissions at its start without needing the answer to show itself.
    wrapAll(methods, awaitingPromise(work, patienceMs), patienceMs === OPERATION_MS ? waitingAction : causingAction);
  }
  for (const [success, failure, methods] of EVENTS) wrapAll(methods, awaitingEvent(success, failure));
  wrapAll({ HTMLCanvasElement: 'toBlob' }, awaitingCallback('computation', OPERATION_MS), causingAction);
  wrapAll({ Geolocation: 'getCurrentPosition watchPosition' }, awaitingCallback('location', PROMPT_MS), causingAction);
}
