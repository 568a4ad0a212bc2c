// Calls by which an action would disturb the person: their clipboard, and a new tab that raises Chrome's window. They
// go to the page script instead, which has the agent's own clipboard and has tabs opened in the background.
import type { TrackerRequest } from '../../../tracker-channel';
import { currentCause, runningAction } from './causes';
import { callNative, isNative, ownerNamed, wrap, type Trap } from './wrap';

/** Returns the page script's answer, if it gave one. */
export type Ask = (request: TrackerRequest, value: string) => string | undefined;

/** An action's timer may copy after the action has ended. Nobody gets that copy. */
const isAgents = () => runningAction() ?? currentCause().action;

export function keepOffDesktop(ask: Ask): void {
  const clipboard = ownerNamed('Clipboard');
  const writeText: Trap = (_native, _self, args) => Promise.resolve(void ask('copy', String(args[0])));
  const write: Trap = async (_native, _self, args) => {
    const item = (args[0] as ClipboardItems)[0];
    if (item?.types.includes('text/plain')) ask('copy', await (await item.getType('text/plain')).text());
  };
  /** Where Chrome would ask the person first, it still does. What they then allow is their choice. */
  const reading =
    (resultOf: (text: string) => unknown): Trap =>
    async (native, self, args) => {
      const own = ask('paste', '');
      if (own !== undefined) return resultOf(own);
      const { state } = await navigator.permissions.query({ name: 'clipboard-read' as PermissionName });
      return state === 'granted' ? resultOf('') : callNative(native, self, args);
    };
  const asItems = (text: string) => (text ? [new ClipboardItem({ 'text/plain': text })] : []);
  const traps = { writeText, write, readText: reading((text) => text), read: reading(asItems) };
  for (const [name, trap] of Object.entries(traps))
    if (isNative(clipboard, name)) wrap(clipboard, name, () => isAgents() && trap);

  // With `noopener` the page gets no window back, so it cannot tell who opens the tab.
  const open: Trap = (native, self, args) => {
    const isUnrelated = typeof args[2] === 'string' && /\bno(opener|referrer)\b/.test(args[2]);
    const isNewTab = isUnrelated && !/^_(self|parent|top)$/i.test(String(args[1]));
    const request = /\bnoreferrer\b/.test(String(args[2])) ? 'openWithoutReferrer' : 'open';
    if (isNewTab && ask(request, String(args[0])) !== undefined) return null;
    // A tab would raise the person's own window. A popup leaves that alone, and the extension then makes it a tab.
    return callNative(native, self, args[2] || isUnrelated ? args : [args[0], args[1], 'popup']);
  };
  wrap(window, 'open', () => runningAction() && open);
}
