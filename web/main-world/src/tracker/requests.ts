// Marks each network request with its cause. The hub waits for requests itself, and finds the mark in the stack trace
// that DevTools reports with each one.
import { withoutPrototype } from './builtins';
import { currentCause, eventCauses } from './causes';
import { withCause } from './promises';
import { callNative, isNative, globalOwner, wrap, type Trap } from './wrap';

/** The hub looks for these two names in a request's stack. */
const marked = withoutPrototype<Record<'withinAction' | 'withinBackground', Trap>>({
  withinAction(native, self, args) {
    return callNative(native, self, args);
  },
  withinBackground(native, self, args) {
    return callNative(native, self, args);
  },
});

const send: Trap = (native, self, args) => {
  const { action, isTraced } = currentCause();
  action?.noteQueued();
  if (action) action.requests++;
  return (isTraced ? marked.withinAction : action ? callNative : marked.withinBackground)(native, self, args);
};

const fetch: Trap = (native, self, args) => withCause(currentCause(), send(native, self, args));

const sendXhr: Trap = (native, self, args) => {
  if (typeof self === 'object' && self) eventCauses.set(self, currentCause());
  return send(native, self, args);
};

const readBody: Trap = (native, self, args) => {
  const cause = currentCause();
  const body = callNative(native, self, args);
  // The last byte reaches DevTools a little before it reaches the page.
  cause.action?.start(body, 'computation', 1000);
  return withCause(cause, body);
};

export function trackRequests(): void {
  // If the page has replaced `fetch`, its promise is returned as it is, since it may have extra members.
  const onFetch = isNative(window, 'fetch') ? fetch : send;
  wrap(window, 'fetch', () => onFetch);
  wrap(globalOwner('XMLHttpRequest'), 'send', () => sendXhr);
  wrap(globalOwner('Navigator'), 'sendBeacon', () => send);
  const response = globalOwner('Response');
  for (const name of ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text']) {
    if (isNative(response, name)) wrap(response, name, () => readBody);
  }
}
