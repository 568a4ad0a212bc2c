import type { ReadStorage, StorageOutcome, WebStorage, WriteStorage } from '../../../protocol';

/** Returns undefined in sandboxed documents and on sites whose data the person blocks, where access throws. */
function open(storage: WebStorage): Storage | undefined {
  try {
    return storage === 'local' ? localStorage : sessionStorage;
  } catch {
    return undefined;
  }
}

export function readStorage({ storage, key }: ReadStorage): [string, string][] | null {
  const area = open(storage);
  if (!area) return null;
  const keys = key === null ? Array.from({ length: area.length }, (_, n) => area.key(n) ?? '').sort() : [key];
  return keys.flatMap<[string, string]>((name) => {
    const value = area.getItem(name);
    return value === null ? [] : [[name, value]];
  });
}

export function writeStorage({ storage, key, value }: WriteStorage): StorageOutcome {
  const area = open(storage);
  if (!area) return 'unavailable';
  const before = area.length;
  if (key === null) area.clear();
  else if (value === null) area.removeItem(key);
  else {
    try {
      area.setItem(key, value);
      return { changed: 1 };
    } catch {
      return 'full';
    }
  }
  return { changed: before - area.length };
}
