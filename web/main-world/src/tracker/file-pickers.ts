// Stands in for `showOpenFilePicker` and `showSaveFilePicker` during an action, since only the person can answer the
// system's dialog. A file is opened through a file input, which `upload_file` fills, and is saved as a download.
import { causingAction } from './causes';
import { isNative, wrap, type Trap } from './wrap';

/** How long an action waits for the page to finish writing a file. */
const WRITE_TIMEOUT_MS = 5000;
/** Chrome has taken hold of the data long before this. */
const URL_LIFETIME_MS = 60_000;

interface PickerOptions {
  multiple?: boolean;
  suggestedName?: string;
  types?: { accept?: Record<string, string | string[]> }[];
}

const extensionsOf = ({ types = [] }: PickerOptions) =>
  types.flatMap(({ accept = {} }) => Object.values(accept).flat());

function download(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: file.name }).click();
  AbortSignal.timeout(URL_LIFETIME_MS).onabort = () => URL.revokeObjectURL(href);
}

/** Cuts the data to `size`, or pads it with zeros. */
const resized = (data: Blob, size: number) =>
  new Blob([data.slice(0, size), new Uint8Array(Math.max(size - data.size, 0))]);

function createWritable(initial: Blob, onClose: (data: Blob) => void): WritableStream {
  let [data, cursor] = [initial, 0];
  const action = causingAction();
  const sink: UnderlyingSink<FileSystemWriteChunkType> = {
    write(chunk) {
      const isCommand = typeof chunk === 'object' && !(chunk instanceof Blob) && 'type' in chunk;
      const command: WriteParams = isCommand ? chunk : { type: 'write', data: chunk };
      if (command.type === 'truncate') {
        data = resized(data, command.size ?? 0);
        cursor = Math.min(cursor, data.size);
        return;
      }
      cursor = command.position ?? cursor;
      if (command.type === 'seek') return;
      const part = new Blob([command.data ?? '']);
      data = new Blob([resized(data, cursor), part, data.slice(cursor + part.size)]);
      cursor += part.size;
    },
    close() {
      onClose(data);
      action?.finish(sink);
    },
    abort: () => action?.finish(sink),
  };
  action?.start(sink, 'storage', WRITE_TIMEOUT_MS);
  const stream = new WritableStream(sink);
  const write = (chunk: FileSystemWriteChunkType) => {
    const writer = stream.getWriter();
    const written = writer.write(chunk);
    writer.releaseLock();
    return written;
  };
  return Object.assign(stream, {
    write,
    seek: (position: number) => write({ type: 'seek', position }),
    truncate: (size: number) => write({ type: 'truncate', size }),
  });
}

/** A handle on a file in memory. Each time that the page has written it, it is downloaded. */
function handleOf(file: File): FileSystemFileHandle {
  const granted = () => Promise.resolve('granted');
  const save = (data: Blob) => download((file = new File([data], file.name, { type: file.type })));
  // Methods are inherited, so that storing the handle in IndexedDB does not fail on them.
  const methods = {
    __proto__: FileSystemFileHandle.prototype,
    getFile: () => Promise.resolve(file),
    createWritable: (options?: FileSystemCreateWritableOptions) =>
      Promise.resolve(createWritable(options?.keepExistingData ? file : new Blob(), save)),
    isSameEntry: (other: unknown) => Promise.resolve(other === handle),
    queryPermission: granted,
    requestPermission: granted,
  };
  const handle = { __proto__: methods, kind: 'file', name: file.name } as unknown as FileSystemFileHandle;
  return handle;
}

const pickToSave: Trap = (_native, _self, args) => {
  const options = (args[0] ?? {}) as PickerOptions;
  const name = options.suggestedName || 'Untitled';
  const extension = name.includes('.') ? '' : (extensionsOf(options)[0] ?? '');
  return Promise.resolve(handleOf(new File([], name + extension)));
};

const pickToOpen: Trap = (_native, _self, args) => {
  const options = (args[0] ?? {}) as PickerOptions;
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: options.multiple === true,
    accept: extensionsOf(options).join(),
  });
  return new Promise((resolve, reject) => {
    input.onchange = () => resolve(Array.from(input.files ?? [], handleOf));
    input.oncancel = () => reject(new DOMException('The user aborted a request.', 'AbortError'));
    input.click();
  });
};

export function replaceFilePickers(): void {
  // Without a click or key Chrome refuses to show a picker, and the page should see that refusal.
  const isAgents = () => navigator.userActivation.isActive && causingAction();
  for (const [name, trap] of Object.entries({ showSaveFilePicker: pickToSave, showOpenFilePicker: pickToOpen }))
    if (isNative(window, name)) wrap(window, name, () => (isAgents() ? trap : undefined));
}
