// Tracks asynchronous browser APIs: storage, cryptography, decoding and permission prompts. These calls are trapped
// only while an action, or the document's startup, would wait for them.
import type { Work } from '../../../protocol';
import { withoutPrototype, listen, NativeProxy } from './builtins';
import { causingAction, currentCause, enter, eventCauses, waitingAction } from './causes';
import { withCause } from './promises';
import { callNative, isNative, globalOwner, wrap, type Trap } from './wrap';

/** This is longer than the hub waits for any action. */
const OPERATION_TIMEOUT_MS = 60_000;
/** A lock is often held for as long as the page lives. */
const LOCK_TIMEOUT_MS = 1000;
/** A permission that the person has already granted or denied is answered within this time. */
const PROMPT_TIMEOUT_MS = 250;

/** Space-separated method names, keyed by their class or global object. A key ending in `.` means static methods. */
type Methods = Record<string, string>;

const PROMISES: [Work, number, Methods][] = [
  [
    'storage',
    OPERATION_TIMEOUT_MS,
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
    OPERATION_TIMEOUT_MS,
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
  ['computation', LOCK_TIMEOUT_MS, { LockManager: 'request', Scheduler: 'postTask', HTMLImageElement: 'decode' }],
  ['notifications', PROMPT_TIMEOUT_MS, { 'Notification.': 'requestPermission', PushManager: 'subscribe' }],
  ['clipboard', PROMPT_TIMEOUT_MS, { Clipboard: 'read readText' }],
  ['camera', PROMPT_TIMEOUT_MS, { MediaDevices: 'getUserMedia' }],
  [
    'choice',
    PROMPT_TIMEOUT_MS,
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

/** The success and failure events of each call. They fire on the call's result, or on `this` if it returns nothing. */
const EVENTS: [string, string, Methods][] = [
  ['complete', 'abort', { IDBDatabase: 'transaction' }],
  ['success', 'error', { IDBFactory: 'deleteDatabase open' }],
  ['loadend', 'abort', { FileReader: 'readAsArrayBuffer readAsBinaryString readAsDataURL readAsText' }],
];

function wrapAll(methods: Methods, trap: Trap, waiting = waitingAction): void {
  for (const [global, names] of Object.entries(methods)) {
    const owner = global.endsWith('.') ? (Reflect.get(window, global.slice(0, -1)) as object) : globalOwner(global);
    for (const name of names.split(' ')) if (isNative(owner, name)) wrap(owner, name, () => waiting() && trap);
  }
}

function awaitingPromise(work: Work, timeoutMs: number): Trap {
  return (native, self, args) => {
    const cause = currentCause();
    const action = waitingAction();
    const promise = callNative(native, self, args);
    action?.start(promise, work, timeoutMs, work !== 'computation');
    return withCause(cause, promise, action);
  };
}

function awaitingEvent(success: string, failure: string): Trap {
  return (native, self, args) => {
    const cause = currentCause();
    const target = (callNative(native, self, args) ?? self) as EventTarget;
    const action = waitingAction();
    const finish = () => action?.finish(target);
    eventCauses.set(target, cause);
    action?.start(target, 'storage', OPERATION_TIMEOUT_MS);
    listen(target, success, finish);
    listen(target, failure, finish);
    return target === self ? undefined : target;
  };
}

/** For a call whose first two arguments may be callbacks for success and failure. */
function awaitingCallback(work: Work, timeoutMs: number): Trap {
  return (native, self, args) => {
    const cause = currentCause();
    const handler = withoutPrototype({
      get apply() {
        cause.action?.finish(args);
        enter(cause);
        return undefined;
      },
    });
    for (let n = 0; n < 2; n++)
      if (typeof args[n] === 'function') args[n] = new NativeProxy(args[n] as object, handler);
    const result = callNative(native, self, args);
    cause.action?.start(args, work, timeoutMs, true);
    return result;
  };
}

export function trackOperations(): void {
  for (const [work, timeoutMs, methods] of PROMISES) {
    // Startup does not wait for locks or permissions, because a page renders without them.
    wrapAll(
      methods,
      awaitingPromise(work, timeoutMs),
      timeoutMs === OPERATION_TIMEOUT_MS ? waitingAction : causingAction,
    );
  }
  for (const [success, failure, methods] of EVENTS) wrapAll(methods, awaitingEvent(success, failure));
  wrapAll({ HTMLCanvasElement: 'toBlob' }, awaitingCallback('computation', OPERATION_TIMEOUT_MS), causingAction);
  wrapAll(
    { Geolocation: 'getCurrentPosition watchPosition' },
    awaitingCallback('location', PROMPT_TIMEOUT_MS),
    causingAction,
  );
}
