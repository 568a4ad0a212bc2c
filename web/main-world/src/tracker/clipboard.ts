// Redirects an action's `navigator.clipboard` calls to the agent's own clipboard, which the page script holds.
import type { AskPageScript } from '../../../tracker-channel';
import { currentCause, runningAction } from './causes';
import { callNative, isNative, globalOwner, wrap, type Trap } from './wrap';

/** An action's timer may copy after the action has ended. That copy is dropped, so it cannot reach the person. */
const isCausedByAgent = () => runningAction() ?? currentCause().action;

export function redirectClipboard(ask: AskPageScript): void {
  const clipboard = globalOwner('Clipboard');
  const writeText: Trap = (_native, _self, args) => Promise.resolve(void ask('copy', String(args[0])));
  const write: Trap = async (_native, _self, args) => {
    const item = (args[0] as ClipboardItems)[0];
    if (item?.types.includes('text/plain')) ask('copy', await (await item.getType('text/plain')).text());
  };
  /** If the agent has copied nothing, the person's clipboard is read only when Chrome would ask them first. */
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
    if (isNative(clipboard, name)) wrap(clipboard, name, () => isCausedByAgent() && trap);
}
