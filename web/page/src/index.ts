// The entry point of the page script. The hub evaluates the bundle once in each document and calls these exports.
import { toWellFormedJson, type Handlers } from '../../handlers';
import type { NodeId, PageAnswer, PageCalls } from '../../protocol';
import { demonstrationHandlers } from './demonstration';
import { elementOf, idOf, NodeGoneError } from './dom';
import { setEditorChannel } from './dom/editor-models';
import { extractHandlers } from './extract';
import { fileHandlers } from './files';
import { inputHandlers } from './input';
import { editorHandlers } from './input/editors';
import { inspectHandlers } from './inspect';
import { locatorHandlers } from './locators';
import { noticeHandlers } from './notices';
import { outlineHandlers } from './outline';
import { pdfHandlers } from './pdf';
import { performanceHandlers } from './performance';
import { evictOldest } from './runtime/collections';
import { screenshotHandlers } from './screenshot';
import { secretHandlers } from './secrets';
import { settleHandlers } from './settle';
import { wheelHandlers } from './wheel';

const handlers: Handlers<PageCalls> = {
  ...inputHandlers,
  ...editorHandlers,
  ...inspectHandlers,
  ...extractHandlers,
  ...fileHandlers,
  ...outlineHandlers,
  ...settleHandlers,
  ...secretHandlers,
  ...locatorHandlers,
  ...demonstrationHandlers,
  ...noticeHandlers,
  ...pdfHandlers,
  ...performanceHandlers,
  ...screenshotHandlers,
  ...wheelHandlers,
};

async function answer(method: keyof PageCalls, request: string): Promise<PageAnswer<unknown>> {
  try {
    return { reply: (await handlers[method](JSON.parse(request) as never)) ?? null };
  } catch (error) {
    return error instanceof NodeGoneError ? { gone: error.node } : { failed: String(error) };
  }
}

const MAX_KEPT_ANSWERS = 16;
const recentAnswers = new Map<string, Promise<PageAnswer<unknown>>>();

/**
 * The hub resends a call if Chrome dropped the debugger before the answer arrived. Answers are kept so that it runs
 * only once.
 */
function answerOnce(name: string, request: string): Promise<PageAnswer<unknown>> {
  const known = recentAnswers.get(name);
  if (known) return known;
  const fresh = answer(name.slice(0, name.indexOf(' ')) as keyof PageCalls, request);
  recentAnswers.set(name, fresh);
  evictOldest(recentAnswers, MAX_KEPT_ANSWERS);
  return fresh;
}

/**
 * Runs a batch of calls and returns one line of JSON for each. The arguments come in pairs: `"METHOD ID"` and then the
 * request. Requests and answers are JSON text, which DevTools transfers several times faster than objects.
 */
export async function call(...calls: string[]): Promise<string> {
  const answers = calls.flatMap((request, n) => (n % 2 ? answerOnce(calls[n - 1] ?? '', request) : []));
  return (await Promise.all(answers)).map(toWellFormedJson).join('\n');
}

/** The hub calls this as it injects the script, and gets the exports back. */
export function connect(this: unknown, editorChannel: string): unknown {
  setEditorChannel(editorChannel);
  return this;
}

/** Returns the element itself, so that the hub gets a DevTools handle for commands that take an `objectId`. */
export function element(node: NodeId): Element {
  return elementOf(node);
}

/** Converts DevTools handles of elements to node ids. */
export function identify(...found: Element[]): NodeId[] {
  return found.map(idOf);
}

export { noteListeners } from './outline/clickable';
