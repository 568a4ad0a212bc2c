// The page script's entry. The hub evaluates the bundle once in each document and calls these exports.
import { toWellFormedJson, type Handlers } from '../../handlers';
import type { NodeId, PageAnswer, PageCalls } from '../../protocol';
import { acting } from './acting';
import { guarding } from './guarding';
import { locating } from './locating';
import { extraction } from './extraction';
import { files } from './files';
import { elementOf, idOf, NodeGone } from './nodes';
import { seeing } from './seeing';
import { settling } from './settling';

const handlers: Handlers<PageCalls> = {
  ...acting,
  ...extraction,
  ...files,
  ...seeing,
  ...settling,
  ...guarding,
  ...locating,
};

async function answer(method: keyof PageCalls, request: string): Promise<PageAnswer<unknown>> {
  try {
    return { reply: (await handlers[method](JSON.parse(request) as never)) ?? null };
  } catch (error) {
    return error instanceof NodeGone ? { gone: error.node } : { failed: String(error) };
  }
}

/**
 * Takes a method and its request, any number of times, and gives a line for each. Both travel as JSON text, which
 * DevTools passes several times faster than objects.
 */
export async function call(...calls: string[]): Promise<string> {
  const answers = calls.flatMap((request, n) => (n % 2 ? answer(calls[n - 1] as keyof PageCalls, request) : []));
  return (await Promise.all(answers)).map(toWellFormedJson).join('\n');
}

/** An element's DevTools handle, for commands that take an `objectId`. */
export function element(node: NodeId): Element {
  return elementOf(node);
}

/** The ids of elements that DevTools found. */
export function identify(...found: Element[]): NodeId[] {
  return found.map(idOf);
}

export { noteListeners } from './seeing/clickable';
