import { toWellFormedJson } from '../../handlers';

const MAX_DEPTH = 30;
const MAX_VALUES = 2_000_000;

/**
 * Converts a script's result to JSON, with a short description in place of any value that JSON cannot hold. It is
 * returned as text, because Chrome sorts the keys of objects that pass through an extension.
 */
export async function toJson(result: unknown): Promise<string | undefined> {
  let values = 0;

  function plain(value: unknown, ancestors: unknown[]): unknown {
    if (++values > MAX_VALUES) throw new RangeError(`the result has over ${MAX_VALUES} values`);
    if (typeof value === 'function') return `[function ${value.name}]`;
    if (typeof value === 'bigint' || typeof value === 'symbol') return value.toString();
    if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
    if (typeof value !== 'object' || value === null) return value;

    if (ancestors.includes(value)) return '[circular]';
    if (ancestors.length >= MAX_DEPTH) return '[too deep]';
    if ('window' in value && value.window === value) return '[window]';
    if (value instanceof Element) return `<${value.localName}${value.id && `#${value.id}`}>`;
    if (value instanceof Node) return value.nodeValue ?? value.nodeName;
    if (value instanceof Error || value instanceof RegExp) return String(value);

    const inner = (item: unknown) => plain(item, [...ancestors, value]);
    if (value instanceof Map) return inner(Object.fromEntries(value as Map<string, unknown>));
    if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, (item) => inner(item) ?? null);
    if ('toJSON' in value && typeof value.toJSON === 'function') return inner((value.toJSON as () => unknown)());
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item)]));
  }

  const data = plain(await result, []);
  return data === undefined ? undefined : toWellFormedJson(data);
}

export const callToJson = (script: () => unknown) => toJson(script());
