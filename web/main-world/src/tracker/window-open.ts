// Keeps `window.open` from raising the person's browser window during an action.
import type { AskPageScript } from '../../../tracker-channel';
import { causingAction, runningAction } from './causes';
import { callNative, wrap, type Trap } from './wrap';

/** `onPopup` is called with each window that the action opens and the page can script. */
export function redirectWindowOpen(ask: AskPageScript, onPopup: (popup: Window) => void): void {
  const open: Trap = (native, self, args) => {
    // With `noopener` the page gets no window back, so it cannot tell that the extension opens the tab instead.
    const hasNoOpener = typeof args[2] === 'string' && /\bno(opener|referrer)\b/.test(args[2]);
    const isNewTab = hasNoOpener && !/^_(self|parent|top)$/i.test(String(args[1]));
    const request = /\bnoreferrer\b/.test(String(args[2])) ? 'openWithoutReferrer' : 'open';
    if (isNewTab && ask(request, String(args[0])) !== undefined) return null;
    // A tab would raise the person's own window for good. A popup gives the focus back when the extension empties it.
    const popup = callNative(native, self, args[2] ? args : [args[0], args[1], 'popup']) as Window | null;
    if (popup && popup !== window && causingAction()) onPopup(popup);
    return popup;
  };
  wrap(window, 'open', () => runningAction() && open);
}
