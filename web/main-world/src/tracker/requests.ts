// Requests. The hub waits for them itself, and reads whose each is off the stack that DevTools reports with it.
import { bare } from './builtins';
import { currentCause, eventCauses } from './causes';
import { resumingUnder } from './promises';
import { callNative, isNative, ownerNamed, wrap, type Trap } from './wrap';

/** The hub looks for these two names in a request's stack. */
const marked = bare<Record<'withinAction' | 'withinBackground', Trap>>({
  withinAction(native, self, args) {
    return callNative(native, self, args);
  },
  withinBackground(native, self, args) {
    return callNative(native, self, args);
  },
});

const send: Trap = (native, self, args) => {
  const { action, isTraced } = currentCause();
  return (isTraced ? marked.withinAction : action ? callNative : marked.withinBackground)(native, self, args);
};

const fetch: Trap = (native, self, args) => resumingUnder(currentCause(), send(native, self, args));

const sendXhr: Trap = (native, self, args) => {
  if (typeof self === 'object' && self) eventCauses.set(self, currentCause());
  return send(native, self, args);
};

const readBody: Trap = (native, self, args) => {
  const cause = currentCause();
  const body = callNative(native, self, args);
  // The last byte reaches DevTools a little before it reaches the page.
  cause.action?.start(body, 'computation', 1000);
  return resumingUnder(cause, body);
};

export function trackRequests(): void {
  // A promise from the page's own replacement of `fetch` may have members that ours would lack.
  const onFetch = isNative(window, 'fetch') ? fetch : send;
  wrap(window, 'fetch', () => onFetch);
  wrap(ownerNamed('XMLHttpRequest'), 'send', () => sendXhr);
  wrap(ownerNamed('Navigator'), 'sendBeacon', () => send);
  const response = ownerNamed('Response');
  for (const name of ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text']) {
    if (isNative(response, name)) wrap(response, name, () => readBody);
  }
}
